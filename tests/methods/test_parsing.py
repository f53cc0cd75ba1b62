from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.ewt_propbank import read_treebank
from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.decoding import best_constituents, best_frame
from claimline.methods.editing.parsing.scoring import agreement
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.parsing.tagger import Tagger
from claimline.methods.editing.parsing.training import train_tagger
from claimline.text.parses import Parse, Role, as_roles, as_tags, parse_texts, with_roles, word_spans
from programs import CHECKOUT

TAGS = ["O", "B-A", "I-A", "B-V", "I-V"]


def test_words_are_cut_as_in_the_treebank():
    text = "The U.S. didn't cut Ann's 4,000.5 part-time jobs."
    cut = " ".join(text[start:end] for start, end in word_spans(text))
    assert cut == "The U.S. did n't cut Ann 's 4,000.5 part - time jobs ."


@given(st.text(max_size=40))
def test_words_cover_all_but_the_spaces(text):
    assert "".join(text[start:end] for start, end in word_spans(text)) == "".join(text.split())


def test_the_frame_with_the_most_roles_is_written_into_the_text():
    frames = [[Role("V", 1, 2)], [Role("ARG0", 0, 1), Role("V", 3, 4), Role("ARG1", 4, 6)]]
    text = "We want to cut  all taxes."
    assert with_roles(text, Parse((), [], [], frames)) == "[ARG0: We] want to [V: cut]  [ARG1: all taxes]."
    assert with_roles(text, Parse((), [], [], [])) == text


@given(st.integers(0, 999), st.integers(0, 3))
def test_a_frame_is_the_best_of_all_well_formed_ones(seed, verb):
    scores = np.random.default_rng(seed).normal(size=(4, len(TAGS)))
    allowed = (
        tags
        for tags in map(list, product(TAGS, repeat=4))
        if as_tags(list(as_roles(tags)), 4) == tags and [at for at in range(4) if tags[at] == "B-V"] == [verb]
    )
    best = max(allowed, key=lambda tags: sum(scores[at, TAGS.index(tag)] for at, tag in enumerate(tags)))
    assert best_frame(scores, TAGS, verb) == list(as_roles(best))


@given(st.integers(0, 999))
def test_constituents_never_cross_and_the_surest_is_kept(seed):
    scores = np.random.default_rng(seed).normal(size=(7, 7))
    spans = best_constituents(scores)
    first, last = divmod(int(np.triu(scores, 1).argmax()), 7)
    assert (first, last + 1) in spans
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(spans, 2))


def test_a_role_counts_only_with_its_verb():
    gold = Parse(("a", "b", "c"), ["X", "Y", "Z"], [(0, 2), (0, 3)], [[Role("ARG0", 0, 1), Role("V", 1, 2)]])
    found = Parse(gold.words, ["X", "Y", "Y"], [(0, 2), (1, 3)], [[Role("ARG0", 0, 1), Role("V", 2, 3)]])
    assert list(agreement(gold, found).values()) == [4, 6, 2, 3, 0, 2]


def test_the_reloaded_tagger_has_learned_its_sentences_and_takes_any_text(encoder, tmp_path):
    states, gold = WordStates(encoder.folder, encoder.runtime), read_treebank(CHECKOUT / "data/sample/ewt_propbank")
    learned = gold["train"][:3]
    train_tagger(states, learned, TaggerSettings(epochs=150, batch_size=3), tmp_path)
    tagger = Tagger(tmp_path, states)
    assert tagger.parse([parse.words for parse in learned]) == learned
    assert [len(parse.tags) for parse in parse_texts(tagger, ["\u200b [SEP]", "word " * 600])] == [4, 600]
