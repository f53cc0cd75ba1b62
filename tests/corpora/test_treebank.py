import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.ewt_propbank import read_treebank
from claimline.errors import InputError
from claimline.text.parses import Parse, Role

SENTENCE = """d 0 0 The DT (TOP(S(NP* - - (ARG0* *
d 0 1 cut NN *) cut cut.02 *) (V*)
d 0 2 hurt VBD (VP* hurt hurt.01 (V*) *
d 0 3 -LRB- -LRB- (NP* - - (ARG1* *
d 0 4 us PRP *)))) - - *) *
"""
EXPECTED = Parse(
    ("The", "cut", "hurt", "(", "us"),
    ["DT", "NN", "VBD", "-LRB-", "PRP"],
    [(0, 2), (0, 5), (2, 5), (3, 5)],
    [[Role("ARG0", 0, 2), Role("V", 2, 3), Role("ARG1", 3, 5)]],
)


def test_a_sentence_keeps_its_tree_and_its_verbs_frames_however_it_was_saved(tmp_path):
    (tmp_path / "ewt.train.gold_conll").write_text(f"#begin document\n{SENTENCE}\n\n{SENTENCE}#end document")
    saved = "\ufeff" + SENTENCE.replace(" ", "\t").replace("\n", "\r\n")
    (tmp_path / "DEV.conll.gz").write_bytes(gzip.compress(saved.encode()))
    assert read_treebank(tmp_path) == {"train": [EXPECTED] * 2, "validation": [EXPECTED], "test": []}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*))))", "*)))", "row 5: the brackets of column 6 do not match"),
        ("(ARG0*", "*", "row 2: the brackets of column 9 do not match"),
        ("hurt.01 ", "", "row 3: found 9 columns, expected 10"),
        ("The", "[WORD]", "row 1: this is a skeleton without words"),
    ],
)
def test_a_damaged_row_is_named(tmp_path, old, new, message):
    (tmp_path / "test.conll").write_text(SENTENCE.replace(old, new))
    with pytest.raises(InputError, match=f"test.conll, {message}"):
        read_treebank(tmp_path)


@given(end=st.integers(1, len(SENTENCE) - 3))
def test_a_file_cut_inside_a_sentence_is_refused(tmp_path_factory, end):
    folder = tmp_path_factory.mktemp("cut")
    (folder / "train.conll").write_text(SENTENCE[:end])
    with pytest.raises(InputError, match="row"):
        read_treebank(folder)
