"""AVeriTeC (Schlichtkrull et al., 2023): real claims, with evidence as questions and their sourced answers.

Its `justification` states the verdict, and an unanswered question gives "Not Enough Evidence" away. Neither is read.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, attach_documents
from claimline.corpora.support.splits import learning_split
from claimline.text.files import Text, read_json
from claimline.text.identity import claim_key

_ADDRESS = "https://raw.githubusercontent.com/MichSchli/AVeriTeC/7c62d1ec8df3fb560d6efe2b85fa191135636f81/data"
_LABELS = {
    "Supported": "supported",
    "Refuted": "refuted",
    "Conflicting Evidence/Cherrypicking": "misleading",
    "Not Enough Evidence": "unproven",
}


class _Answer(BaseModel):
    answer: Text
    answer_type: Text = ""
    boolean_explanation: Text | None = None
    source_url: Text | None = None


class _Question(BaseModel):
    question: Text
    answers: list[_Answer]


class Record(BaseModel):
    claim: Text
    label: Literal["Supported", "Refuted", "Conflicting Evidence/Cherrypicking", "Not Enough Evidence"]
    claim_date: Text | None = None
    questions: list[_Question]

    def as_claim(self, claim_id: str, corpus: str, split: str, file: str, row: int) -> SourceClaim:
        claim = SourceClaim(claim_id, corpus, self.claim, _LABELS[self.label], split, file, row)
        with suppress(ValueError):
            claim.date = datetime.strptime(self.claim_date or "", "%d-%m-%Y").date().isoformat()
        return claim


def read_averitec(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """The published `dev` is our test split, since the labels of the published one are withheld."""
    corpus = ClaimSet()
    for stem in ("train", "dev"):
        path = CORPUS.file_named(folder, f"{stem}.json")
        for row, record in enumerate(read_json(path, list[Record]), 1):
            split = "test" if stem == "dev" else learning_split(claim_key(record.claim))
            claim = record.as_claim(f"averitec-{stem}-{row}", "averitec", split, path.name, row)
            attach_documents(corpus, claim, _pages(record), documents)
            corpus.add(claim)
    return [corpus]


def _pages(record: Record) -> list[Page]:
    return [
        Page(answer.source_url or "answer", " ".join(f"{asked.question.rstrip(' ?.')}? {_spelt(answer)}".split()))
        for asked in record.questions
        for answer in asked.answers
        if answer.answer_type != "Unanswerable"
    ]


def _spelt(answer: _Answer) -> str:
    return f"{answer.answer}. {answer.boolean_explanation}" if answer.boolean_explanation else answer.answer


CORPUS = Corpus(
    title="AVeriTeC",
    credit="Schlichtkrull, Guo and Vlachos, 2023",
    terms="CC BY-NC 4.0",
    trains=["judge"],
    files=["train.json*", "dev.json*"],
    obtain="Take data/train.json and data/dev.json from https://github.com/MichSchli/AVeriTeC",
    downloads=[
        Download(_ADDRESS, "train.json", "ae5eda7c42ddf1695ef185a7ba1bc716928f5adf57103e4f78aae5f9afe00f9c"),
        Download(_ADDRESS, "dev.json", "499793726b4a5406780928a3d9dedc48d6dd53de778f22437d129cacdb08e300"),
    ],
    read_claims=read_averitec,
    shares_evidence=True,
)
