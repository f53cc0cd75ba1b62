import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.text.identity import claim_key
from claimline.text.sentences import MAX_WORDS, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Taxes rose.", "Did wages?", "No!"],
        ["The U. S. Senate met.", "It voted."],
        ["Turnout was 46. 5 percent.", "That is low."],
        ["Gov. Vale met Sen. Roe on Jan. 4.", "They spoke."],
        ['She said "it is over."', "Nobody agreed."],
        ["It opened in 2011.", "300 people came."],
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


def test_text_without_full_stops_is_cut_into_pieces():
    assert [len(each.split()) for each in split_sentences("word " * (MAX_WORDS + 5))] == [MAX_WORDS, 5]


@pytest.mark.parametrize("unit", ["a. ", "\n ", ".", '"', "ab.Cd"])
def test_a_million_awkward_characters_split_in_seconds(unit):
    started = time.process_time()
    split_sentences(unit * (1_000_000 // len(unit)))
    assert time.process_time() - started < 10


def test_a_claim_keeps_its_key_from_corpus_to_corpus():
    assert claim_key("Says the states budget doubled.") == claim_key('"The state\u2019s  budget doubled"')
    assert claim_key("Taxes rose 4 percent.") != claim_key("Taxes rose 5 percent.")
    assert claim_key("税が上がった") != claim_key("税が下がった")
