"""The symmetric FEVER pairs (Schuster et al., 2019), in which neither side alone gives the label away."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from claimline.corpora.support.corpus import Corpus, Download
from claimline.system.digests import digest
from claimline.text.files import Text, read_json_lines

# The three pairs made from a FEVER claim have its id, followed by one of these.
_MADE_FROM = re.compile("0{6}[234]$")


class SymmetricPair(BaseModel):
    id: str | int = ""
    claim: Text
    evidence: Text = Field(validation_alias=AliasChoices("evidence", "evidence_sentence"))
    label: Annotated[Literal["SUPPORTS", "REFUTES"], BeforeValidator(lambda label: str(label).strip().upper())]


def read_fever_symmetric(folder: Path) -> list[SymmetricPair]:
    paths = CORPUS.files_in(folder)
    return [pair for path in paths for _, pair in read_json_lines(path, SymmetricPair)]


class Correction(NamedTuple):
    id: str
    evidence: str
    wrong: str
    reference: str


def read_corrections(folder: Path) -> list[Correction]:
    """Each piece of evidence refutes one claim and supports its twin, which is then a reference correction."""
    twins: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for pair in read_fever_symmetric(folder):
        twins[_MADE_FROM.sub("", str(pair.id)), pair.evidence][pair.label] = pair.claim
    return [
        Correction(digest(key)[:10], key[1], claims["REFUTES"], claims["SUPPORTS"])
        for key, claims in twins.items()
        if len(claims) == 2
    ]


CORPUS = Corpus(
    title="Symmetric FEVER",
    credit="Schuster et al., 2019",
    terms="CC BY-SA 3.0",
    commercial=True,
    trains=[],
    files=["fever_symmetric*.jsonl"],
    obtain="Take fever_symmetric_dev.jsonl from https://github.com/TalSchuster/FeverSymmetric",
    downloads=[
        Download(
            "https://raw.githubusercontent.com/TalSchuster/FeverSymmetric/"
            "7a0d73cb6744815c4c6ac54ebbd1951009a154c4/symmetric_v0.2",
            "fever_symmetric_dev.jsonl",
            "1d43d016da9264de2139cd10edd459ffbeac84f1fd85d60b70ab6ef63d283f81",
        )
    ],
)
