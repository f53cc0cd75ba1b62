"""PolitiHop (Ostrowski et al., 2020): the sentences of a ruling that people chose as its evidence."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from claimline.corpora.support.corpus import Corpus
from claimline.errors import InputError
from claimline.text.files import column_name, headed_rows, read_text

_COLUMNS = ("article_id", "statement", "ruling", "annotated_evidence")
_SENTENCES = TypeAdapter(list[str])
_CHAINS = TypeAdapter(dict[str, list[str | int]])


@dataclass(frozen=True)
class Ruling:
    id: str
    claim: str
    sentences: list[str]
    chosen: frozenset[int]


def read_politihop(folder: Path) -> list[Ruling]:
    """Rulings with at least one chosen sentence. The chains of one ruling are merged."""
    rulings: dict[str, Ruling] = {}
    for path in CORPUS.files_in(folder):
        header, rows = headed_rows(read_text(path), str(path), required=_COLUMNS)
        for row, cells in rows:
            record = dict(zip(map(column_name, header), cells, strict=False))
            try:
                article, claim, ruling, evidence = (record[name] for name in _COLUMNS)
                sentences, chains = _SENTENCES.validate_json(ruling), _CHAINS.validate_json(evidence)
            except (KeyError, ValueError):
                raise InputError(
                    f"{path}, row {row}: ruling must be a JSON list of sentences, and annotated_evidence a JSON object "
                    "of sentence numbers. Correct the row, or replace the file with the published one."
                ) from None
            # One entry may hold several numbers, as in "3,4".
            numbers = map(int, re.findall(r"\d+", json.dumps(list(chains.values()))))
            if chosen := frozenset(number for number in numbers if number < len(sentences)):
                rulings.setdefault(article.strip(), Ruling(f"hop-{article.strip()}", claim, sentences, chosen))
    return list(rulings.values())


CORPUS = Corpus(
    title="PolitiHop",
    credit="Ostrowski et al., 2020",
    terms="not stated",
    trains=[],
    files=["*.tsv", "*.tsv.gz", "*.csv"],
    obtain="Take politihop_train.tsv and politihop_valid.tsv from https://github.com/copenlu/politihop",
)
