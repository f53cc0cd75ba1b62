import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.editing.counters import counters_of
from claimline.editing.filtering import closest, is_grounded
from claimline.editing.masking import rank_segments
from claimline.editing.parsing import parse, segments
from claimline.editing.roles import tag_roles
from claimline.editing.training import masked_example
from claimline.records import Case, Sentence

WORDS = ["The", "city", "cut", "taxes", "by", "4,000", "$3.5", "12%", "was", "not", "U.S.", "isn't", ",", "é", "  "]
texts = st.one_of(st.text(max_size=40), st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))


@pytest.mark.parametrize(
    ("sentence", "tagged"),
    [
        ("The city raised taxes in March.", "[ARG0: The city] [V: raised] [ARG1: taxes] [ARGM: in March]."),
        ("The jobs in Averly are temporary.", "[ARG1: The jobs in Averly] [V: are] [ARG2: temporary]."),
        ("Good morning.", "Good morning."),
    ],
)
def test_roles_are_written_into_the_sentence(sentence, tagged):
    assert tag_roles(sentence) == tagged


@given(texts.filter(lambda text: not set(text) & set("[]")))
def test_tagging_adds_roles_and_changes_nothing_else(text):
    assert re.sub(r"\[(?:ARG[012M]|V): |\]", "", tag_roles(text)) == text


@given(texts)
def test_parsing_covers_all_but_the_spaces_in_order(text):
    words = [word for phrase in parse(text) for word in phrase.words]
    assert "".join(text[word.start : word.end] for word in words) == "".join(text.split())


@given(texts)
def test_a_training_example_restores_its_sentence(text):
    if example := masked_example(text, "a header"):
        gap, filling = example
        assert gap.before + filling + gap.after == text
        assert any(map(str.isalnum, filling))
    else:
        assert segments(text) == []


def test_the_contradicted_part_is_masked_first_and_a_quoted_part_never(nli, encoder):
    claim = "The ferry carries 900 passengers."
    (spans,) = rank_segments([claim], ["The ferry carries 200 passengers."], nli, encoder)
    assert {claim[start:end] for start, end in spans} == {"900", "900 passengers"}


@pytest.mark.parametrize(
    ("candidate", "grounded"),
    [
        ("The ferry carries 200 passengers.", True),
        ("The ferry carries 300 passengers.", False),
        ("The ferry carries 900 passengers.", False),
        ("The ferry carries the passengers.", False),
        ("The ferry carries 200 200 passengers.", False),
    ],
)
def test_an_edit_must_take_something_new_from_the_evidence(candidate, grounded):
    assert is_grounded(candidate, "The ferry carries 900 passengers.", "It carries 200 people.") is grounded


def test_the_candidate_that_changes_least_wins():
    assert closest(["Taxes fell sharply overall.", "Taxes fell in May."], "Taxes rose in May.") == "Taxes fell in May."
    assert closest([], "Taxes rose.") is None


def test_an_adjective_is_masked_on_its_own(nli, encoder):
    claim = "The city built a free clinic."
    (spans,) = rank_segments([claim], ["The city built a clinic, which charges for visits."], nli, encoder)
    assert {claim[start:end] for start, end in spans} == {"free", "free clinic"}


def test_a_decimal_that_the_corpus_split_is_nothing_new():
    for number in ("2. 5", "2"):
        assert not is_grounded(f"It cost ${number} million.", "It cost $2.5 million.", "It cost $2. 5 million.")


def test_evidence_that_repeats_the_claim_is_no_counter(nli):
    claim = "The ferry carries 900 passengers."
    repeat = Sentence(0, 0, "a", "The mayor is sure that the ferry carries 900 passengers.", 0.9)
    fact = Sentence(0, 1, "a", "The ferry carries only 200 passengers.", 0.8)
    found, none = counters_of([Case(claim, [repeat, fact], True), Case(claim, [repeat], True)], nli)
    assert (found.sentences, found.refutes, none) == ([fact], True, None)
