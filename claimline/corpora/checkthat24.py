"""CheckThat! 2024, task 1 (Hasanain et al., 2024): sentences of US debates, and whether each is worth checking."""

from pathlib import Path
from typing import NamedTuple

from claimline.corpora.support.corpus import Corpus, Download, files_like
from claimline.errors import InputError
from claimline.text.files import column_name, headed_rows, read_text

_TRAIN = (
    "https://raw.githubusercontent.com/iai-group/clef2024-checkthat/"
    "fa6ee3eaa4301226d3b03bdffc8c0883f203e402/data/task1/english"
)
_DEV = "https://raw.githubusercontent.com/isyufeng/FactFinders/081c71ac8dd5b8b63c89a89983df06c4fb27d7de/data"
_PREFIX = "CT24_checkworthy_english_"
_PARTS = {"train": "train", "validation": "dev", "test": "dev-test"}
_LABELS = {"yes": True, "no": False}


class LabelledSentence(NamedTuple):
    text: str
    worthy: bool
    split: str
    file: str
    row: int


def read_checkthat24(folder: Path) -> list[LabelledSentence]:
    return [each for split, part in _PARTS.items() for each in _read(_file_of(folder, part), split)]


def _file_of(folder: Path, part: str) -> Path:
    """The mirrors publish a file with the task's prefix or without it."""
    names = (f"{prefix}{part}.tsv{packed}" for prefix in (_PREFIX, "") for packed in ("", ".gz"))
    return next((path for name in names for path in files_like(folder, name)), folder / f"{_PREFIX}{part}.tsv")


def _read(path: Path, split: str) -> list[LabelledSentence]:
    header, rows = headed_rows(read_text(path), str(path), required=["text", "class_label"])
    names, sentences = list(map(column_name, header)), []
    for row, cells in rows:
        record = dict(zip(names, map(str.strip, cells), strict=False))
        text, label = record.get("text"), record.get("class_label", "")
        if not text or label.lower() not in _LABELS:
            found = f'the label "{label[:40]}"' if text else "no sentence"
            raise InputError(f"{path}, row {row}: expected a sentence and Yes or No, found {found}. Correct the row.")
        sentences.append(LabelledSentence(text, _LABELS[label.lower()], split, path.name, row))
    return sentences


CORPUS = Corpus(
    title="CheckThat! 2024",
    credit="Hasanain et al., 2024, on ClaimBuster",
    terms="not stated",
    trains=[],
    files=["*train.tsv*", "*dev*.tsv*"],
    obtain="Take the English train, dev and dev-test files of task 1 from https://checkthat.gitlab.io/clef2024/task1",
    downloads=[
        Download(_TRAIN, "train.tsv", "e6a4b76c210dfd9eaaed917d29983ac8fe68cc99b29969677335639921d6df8f"),
        Download(_DEV, f"{_PREFIX}dev.tsv", "a67e9bd9c29c45313f8df346977f347d92559bb31daefaea3c73092fe1097d12"),
        Download(_DEV, f"{_PREFIX}dev-test.tsv", "aaf9e9427545c1213465e8857da00fb9fe4d4a7c337bab2ae0a75150fa8c01f2"),
    ],
)
