"""The English Web Treebank with PropBank's roles, in CoNLL columns."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from claimline.corpora.support.corpus import Corpus
from claimline.errors import InputError
from claimline.text.files import read_text
from claimline.text.parses import Parse, Role

_SPLITS = {"train": "train", "dev": "validation", "val": "validation", "test": "test"}
_WORD, _TAG, _TREE, _FRAMES = 3, 4, 5, 8
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CELL = re.compile(r"((?:\([^()*]+)*)\*(\)*)")
_REMEDY = "Correct the row or, if the file is cut short, replace it."

_Lines = list[tuple[int, list[str]]]


def read_treebank(folder: Path) -> dict[str, list[Parse]]:
    """By split, which a file's name gives. Only verbs keep their frames, as in AllenNLP's labeller."""
    splits: dict[str, list[Parse]] = {split: [] for split in _SPLITS.values()}
    for path in CORPUS.files_in(folder):
        split = next((split_name for word, split_name in _SPLITS.items() if word in path.name.lower()), None)
        if split is None:
            raise InputError(f"{path}: its name gives no split. Put train, dev or test in it.")
        lines = ((row, line.split()) for row, line in enumerate(read_text(path).split("\n"), 1) if line[:1] != "#")
        sentences = groupby(lines, key=lambda line: bool(line[1]))
        splits[split] += [_parse(list(rows), path) for filled, rows in sentences if filled]
    return splits


def _parse(lines: _Lines, path: Path) -> Parse:
    width = max(_FRAMES, len(lines[0][1]))
    for row, cells in lines:
        if len(cells) != width:
            raise InputError(f"{path}, row {row}: found {len(cells)} columns, expected {width}. {_REMEDY}")
        if cells[_WORD] == "[WORD]":
            raise InputError(
                f"{path}, row {row}: this is a skeleton without words. Fill them in as PropBank describes."
            )
    tags = [cells[_TAG] for _, cells in lines]
    frames = [sorted(_bracketed(lines, column, path), key=lambda role: role.start) for column in range(_FRAMES, width)]
    return Parse(
        tuple(_BRACKETS.get(cells[_WORD], cells[_WORD]) for _, cells in lines),
        tags,
        sorted({(start, end) for _, start, end in _bracketed(lines, _TREE, path) if end - start > 1}),
        [frame for frame in frames if any(role.label == "V" and tags[role.start][:2] == "VB" for role in frame)],
    )


def _bracketed(lines: _Lines, column: int, path: Path) -> Iterator[Role]:
    opened: list[tuple[str, int]] = []
    for at, (row, cells) in enumerate(lines):
        cell = _CELL.fullmatch(cells[column])
        opened += [(label, at) for label in cell[1].split("(")[1:]] if cell else []
        left = len(opened) - len(cell[2]) if cell else -1
        if left < 0 or (left and at == len(lines) - 1):
            raise InputError(f"{path}, row {row}: the brackets of column {column + 1} do not match. {_REMEDY}")
        while len(opened) > left:
            yield Role(*opened.pop(), at + 1)


CORPUS = Corpus(
    title="The English Web Treebank with PropBank's roles",
    credit="Bies et al., 2012",
    terms="CC BY-SA 4.0",
    commercial=True,
    trains=["tagger"],
    files=["*conll", "*conll.gz"],
    obtain="Make train.conll, dev.conll and test.conll from data/google/ewt of "
    "https://github.com/propbank/propbank-release",
)
