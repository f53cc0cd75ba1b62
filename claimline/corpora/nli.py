"""SNLI (Bowman et al., 2015) and MNLI (Williams et al., 2018), as their JSON Lines files."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator

from claimline.corpora.support.corpus import Corpus
from claimline.errors import InputError
from claimline.system.digests import fraction
from claimline.text.files import Text, read_json_lines


class NliPair(NamedTuple):
    premise: str
    hypothesis: str
    label: str


class _Row(BaseModel):
    sentence1: Text
    sentence2: Text
    gold_label: Annotated[
        Literal["entailment", "neutral", "contradiction", "-"],
        BeforeValidator(lambda label: str(label).strip().lower()),
    ]


def read_nli_pairs(folder: Path, train: int, held_out: int) -> dict[str, list[NliPair]]:
    """By split, drawn from all the files together. The pairs of one premise share a split."""
    paths = CORPUS.files_in(folder)
    if not paths:
        raise InputError(
            f"{CORPUS.title} not found in {folder}.\n{CORPUS.obtain} and put them there, or set train_nli.pairs to 0."
        )
    pairs = heapq.nsmallest(train + 2 * held_out, _pairs(paths), key=lambda pair: (fraction(pair.premise), pair))
    size = min(held_out, len(pairs) // 10) if len(pairs) < train + 2 * held_out else held_out
    splits: dict[str, list[NliPair]] = {"test": [], "validation": [], "train": []}
    split_of: dict[str, str] = {}
    for pair in dict.fromkeys(pairs):
        unfilled = next(name for name, members in splits.items() if name == "train" or len(members) < size)
        splits[split_of.setdefault(pair.premise, unfilled)].append(pair)
    return splits


def _pairs(paths: list[Path]) -> Iterator[NliPair]:
    """Without those on which the annotators did not agree."""
    for path in paths:
        for _, row in read_json_lines(path, _Row):
            if row.gold_label != "-" and row.sentence1.strip() and row.sentence2.strip():
                yield NliPair(row.sentence1, row.sentence2, row.gold_label)


CORPUS = Corpus(
    title="SNLI or MNLI",
    credit="Bowman et al., 2015; Williams et al., 2018",
    terms="see their releases",
    trains=["nli"],
    files=["*.jsonl", "*.jsonl.gz"],
    obtain="Take snli_1.0_train.jsonl from https://nlp.stanford.edu/projects/snli/ and multinli_1.0_train.jsonl from "
    "https://cims.nyu.edu/~sbowman/multinli/",
)
