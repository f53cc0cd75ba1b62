"""The marker, and the reader's vectors for words that it learns from."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inference.models.reader import Reader
from claimline.inference.runtime import Runtime
from claimline.methods.reading.marker import Marked, Marker, fold_of, missing_from, train_marker
from claimline.methods.reading.readings import Scope
from readings import SILENT, dossier_of, line, reading

WORDS = ["mill", "ferry", "bridge", "school", "harbour", "museum"]


def with_one_odd_word(at):
    read = reading(Scope.WHOLE, SILENT, line(), of=" ".join(WORDS))
    read.impression.word_states[at, 0] += 8
    return dossier_of(read)


def taught(keys):
    return [
        Marked(with_one_odd_word(at := number % len(WORDS)), " ".join(WORDS[:at] + WORDS[at + 1 :]), key)
        for number, key in enumerate(keys)
    ]


def test_it_doubts_the_word_that_looks_like_those_which_people_took_out(tmp_path):
    train_marker(taught(map(str, range(300)))).save(tmp_path)
    doubts = dict(Marker.load(tmp_path).marked(with_one_odd_word(2)).doubts)
    assert (list(doubts), max(doubts, key=doubts.get)) == (WORDS, "bridge")


def test_a_training_claim_is_marked_by_weights_that_have_not_learned_from_it():
    keys = [key for key in map(str, range(300)) if fold_of(key) == 0]
    marker, dossier = train_marker(taught(keys)), with_one_odd_word(2)
    assert {doubt for _, doubt in marker.marked(dossier, keys[0]).doubts} == {0.5}
    assert len({doubt for _, doubt in marker.marked(dossier).doubts}) > 1


def test_a_claim_that_was_not_read_has_no_doubts():
    assert train_marker(taught("abcdef")).marked(replace(with_one_odd_word(0), readings=())).doubts == ()


@given(st.lists(st.booleans(), min_size=len(WORDS), max_size=len(WORDS)))
def test_the_words_that_a_correction_lost_are_found_whatever_its_case_and_punctuation(lost):
    kept = ", ".join(word.upper() for word, is_lost in zip(WORDS, lost, strict=True) if not is_lost)
    assert missing_from(f"Now {kept}.", WORDS).tolist() == lost


def test_the_fast_path_gives_each_word_the_vector_that_transformers_gives_it(pretrained, monkeypatch):
    pairs = [
        ("The mill shut in 1990.", "The mill, at 4,000.5 metres, shut."),
        ("It rains.", "Zoë's [SEP] dry"),
        ("No.", "?"),
    ]
    fast = Reader(pretrained("detector"), Runtime()).read(pairs)
    monkeypatch.setenv("CLAIMLINE_FAST_PATH", "off")
    plain = (reader := Reader(pretrained("detector"), Runtime())).read(pairs)
    assert "_packed" not in vars(reader)
    assert [each.words for each in fast] == [
        ["The", "mill", "at", "4,000.5", "metres", "shut"],
        ["Zoë", "s", "SEP", "dry"],
        [],
    ]
    for ours, theirs in zip(fast, plain, strict=True):
        assert ours[:3] == pytest.approx(theirs[:3], abs=0.03)
        difference = np.linalg.norm((ours.word_states - theirs.word_states).astype(float))
        assert difference <= 0.05 * np.linalg.norm(theirs.word_states.astype(float))
