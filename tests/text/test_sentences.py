import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.text.identity import claim_key
from claimline.text.sentences import MAX_WORDS, sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Taxes rose.", "Did wages?", "No!"],
        ["The U. S. Senate met.", "It voted."],
        ["Turnout was 46. 5 percent.", "That is low."],
        ["Gov. Vale met Sen. Roe on Jan. 4.", "They spoke."],
        ['She said "it is over."', "Nobody agreed."],
        ["It opened in 2011.", "300 people came."],
        ["Capt. Roe of Vale Marine Ltd. counted approx. 450 boats in Mar. 2024 (see Fig. 2).", "Few sank."],
        ["Roe et al. (2020) and Vale et al. found none, cf. Vol. II, pp. 4-9, Eq. (3) and Fig. S1.", "Both agree."],
        ["Maj. Gen. J. A. Roe, Ph.D., left Elm Blvd. West at 5 p.m. Monday.", "Nobody saw her."],
        ["Sales were equiv. to approx. $4m, i.e. The Mill's whole income.", "Costs rose."],
        ["It was sold to Vale Ltd.", "The price was low."],
        ["She moved to the U.S.", '"It was time," she said.'],
        ["She moved to the U. S.", "But he stayed."],
        ["Dr. He spoke on Elm Dr.", "The hall was full."],
        ["They grow figs, pears, etc.", "Prices are low."],
        ["He said no.", "Voters were ill.", "Nurses didn't.", "Doctors left."],
        ["It was built in 1290.[1]", "It was sold.[2][3]", "300 came.[citation needed]", "It fell.¹²", "So it lies."],
        ["It was built in 1290. [1]", "Rain came after.4", "Roofs fell."],
        ['"Is it over?" he asked.', "iPhones rang."],
        ["1. Open the gate.", "2. Close it."],
        ["taxes rose.", "wages fell."],
    ],
)
def test_sentences_end_only_where_they_end(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_lost_space_after_a_quote_still_ends_a_sentence():
    assert split_sentences('He called it "waste."No doubt it was.') == ['He called it "waste."', "No doubt it was."]


def test_a_snippet_splits_at_its_ellipses_and_a_wrapped_line_does_not():
    assert split_sentences("Fares rose in\nMay ... riders left") == ["Fares rose in May", "riders left"]


@given(st.text(st.sampled_from(list('abUS 14.!?"\n…é')), max_size=300))
def test_splitting_keeps_every_letter_and_digit_in_order(text):
    assert list(filter(str.isalnum, "".join(split_sentences(text)))) == list(filter(str.isalnum, text))


def test_spans_give_whole_sentences_with_the_text_s_own_spacing():
    text = " We will... not\r\nraise java.lang.String to 240.  300 agree.\n"
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert sentences == ["We will... not\r\nraise java.lang.String to 240.", "300 agree."]


@given(st.text(st.sampled_from(list('abUS 14.!?"\n…[]')), max_size=300))
def test_spans_leave_out_nothing_but_spaces(text):
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())


def test_text_without_full_stops_is_cut_into_pieces():
    assert [len(each.split()) for each in split_sentences("word " * (MAX_WORDS + 5))] == [MAX_WORDS, 5]


@pytest.mark.parametrize("unit", ["a. ", "\n ", ".", '"', "ab.Cd", ".[1]"])
def test_a_million_awkward_characters_split_in_seconds(unit):
    started = time.process_time()
    split_sentences(unit * (1_000_000 // len(unit)))
    assert time.process_time() - started < 10


def test_a_claim_keeps_its_key_from_corpus_to_corpus():
    assert claim_key("Says the states budget doubled.") == claim_key('"The state\u2019s  budget doubled"')
    assert claim_key("Taxes rose 4 percent.") != claim_key("Taxes rose 5 percent.")
    assert claim_key("税が上がった") != claim_key("税が下がった")
