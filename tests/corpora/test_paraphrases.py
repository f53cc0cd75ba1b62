import zipfile
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.paraphrases import read_paraphrases, split_by_component
from claimline.errors import InputError

sentences = st.integers(0, 150).map("Sentence {}.".format)


@given(st.lists(st.tuples(sentences, sentences), min_size=30, max_size=80))
def test_no_sentence_stands_in_two_splits(pairs):
    places = {(text, split) for pair, split in zip(pairs, split_by_component(pairs), strict=True) for text in pair}
    assert len(places) == len({text for text, _ in places})


def test_paws_pairs_lose_their_tokenising_and_their_non_paraphrases(sample):
    pairs, dropped = read_paraphrases(sample / "paraphrases")
    assert Counter(pair.split for pair in pairs) == {"train": 155, "validation": 19, "test": 16}
    assert Counter(each.reason for each in dropped) == {"labelled as not a paraphrase": 30}
    assert "Overnight, the fire, which started outside Abbermoor, spread toward Tarnwell." in {
        pair.original for pair in pairs
    }


def test_paws_may_have_stray_spaces_and_labels_saved_as_floats(tmp_path):
    rows = "sentence1,sentence2,label\nIt\xa0rains\xa0. ,Rain  falls .,1.0\nIt rains .,It is dry .,0.0\n"
    (tmp_path / "paws.csv").write_text(rows, encoding="utf-8")
    assert [(pair.original, pair.paraphrase) for pair in read_paraphrases(tmp_path)[0]] == [
        ("It rains.", "Rain falls.")
    ]


def test_tapaco_pairs_the_english_sentences_of_a_set(tmp_path):
    with zipfile.ZipFile(tmp_path / "tapaco_v1.0.zip", "w") as archive:
        archive.writestr("tapaco_v1.0/de.txt", "1\t9\tEs regnet.\t\t\n1\t8\tRegen.\t\t\n")
        archive.writestr("tapaco_v1.0/en.txt", "1\t1\tIt rains.\t\t\n2\t2\tAlone.\t\t\n1\t3\tIt is raining.\t\t\n")
    pairs, _ = read_paraphrases(tmp_path)
    assert [(pair.original, pair.paraphrase) for pair in pairs] == [("It rains.", "It is raining.")]


@pytest.mark.parametrize(("name", "row"), [("paws_val.csv", 101), ("tatoeba_pairs.jsonl", 120)])
def test_a_truncated_file_is_refused_at_its_last_row(sample, name, row):
    path = sample / "paraphrases" / name
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match=f"{name}, row {row}: "):
        read_paraphrases(path.parent)


def test_a_files_name_may_be_in_any_case(sample):
    folder = sample / "paraphrases"
    expected = [pair.id for pair in read_paraphrases(folder)[0]]
    (folder / "paws_val.csv").rename(folder / "PAWS.CSV")
    assert [pair.id for pair in read_paraphrases(folder)[0]] == expected


def test_tapaco_reads_alike_unpacked_and_as_hugging_faces_table(tmp_path):
    rows = [("1", "1", "It rains.", "en"), ("1", "9", "Regen.", "de"), ("1", "3", "It is raining.", "en")]
    (tmp_path / "a").mkdir(), (tmp_path / "b").mkdir()
    (tmp_path / "a/en.txt").write_text("".join("\t".join(row[:3]) + "\t\t\n" for row in rows[::2]))
    table = pd.DataFrame(rows, columns=["paraphrase_set_id", "sentence_id", "paraphrase", "language"])
    table.to_parquet(tmp_path / "b/train-00000-of-00001.parquet")
    found = [(pair.original, pair.paraphrase) for name in "ab" for pair in read_paraphrases(tmp_path / name)[0]]
    assert found == [("It rains.", "It is raining.")] * 2
