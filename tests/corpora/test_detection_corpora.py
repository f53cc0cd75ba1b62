import numpy as np
import pytest

from claimline.corpora.fever_symmetric import read_fever_symmetric
from claimline.corpora.liar_plus import published_justifications, read_liar
from claimline.corpora.nli import read_nli_pairs
from claimline.corpora.word_vectors import read_word_vectors, vector_file
from claimline.errors import InputError
from claimline.evaluation.study.word_models import from_file
from programs import replace_in


def test_as_published_the_rows_after_a_fold_carry_another_claims_justification(sample):
    published = published_justifications(sample / "liar_plus")
    claims = [claim for claim in read_liar(sample / "liar_plus", {}).claims if claim.split == "train"]
    pairs = [
        [each.text for each in claim.documents] == [published[claim.id]] for claim in claims if claim.id in published
    ]
    assert (len(claims) - len(pairs), pairs) == (2, [True] * 41 + [False] * (len(pairs) - 41))


def test_nli_pairs_of_one_premise_share_a_split_and_undecided_ones_are_left_out(sample):
    splits = read_nli_pairs(sample / "nli", 1000, 5000)
    premises = [{pair.premise for pair in pairs} for pairs in splits.values()]
    assert {name: len(pairs) for name, pairs in splits.items()} == {"test": 6, "validation": 6, "train": 48}
    assert sum(map(len, premises)) == len(set().union(*premises))
    assert list(map(len, read_nli_pairs(sample / "nli", 12, 3).values())) == [3, 3, 12]


def test_missing_or_mislabelled_nli_pairs_are_refused(sample):
    with pytest.raises(InputError, match=r"or set train_nli\.pairs to 0"):
        read_nli_pairs(sample / "word_vectors", 10, 1)
    replace_in(sample / "nli" / "snli_1.0_train.jsonl", '"neutral"', '"maybe"')
    with pytest.raises(InputError, match="row 2, gold_label"):
        read_nli_pairs(sample / "nli", 10, 1)


def test_symmetric_pairs_are_read_in_both_published_spellings(sample):
    replace_in(path := sample / "fever_symmetric" / "fever_symmetric_dev.jsonl", '"evidence"', '"evidence_sentence"')
    replace_in(path, "SUPPORTS", "Supports")
    assert [pair.label for pair in read_fever_symmetric(path.parent)].count("SUPPORTS") == 4


def test_word_vectors_are_read_past_a_header_and_words_with_spaces(sample):
    folder = sample / "word_vectors"
    assert vector_file(folder) is None
    (folder / "vectors.txt").write_bytes(b"4 2\r\nfares 1 2\r\n\r\nrose bud 9 9\r\nrose 3 4\r\nfell 5\r\n")
    mean = from_file(vector_file(folder), ["Fares rose"])
    assert np.array([mean("FARES rose anew"), mean("anew")]).tolist() == [[2, 3], [0, 0]]
    with pytest.raises(InputError, match="row 6: expected a word and 2 numbers"):
        read_word_vectors(folder / "vectors.txt", ["fell"])
