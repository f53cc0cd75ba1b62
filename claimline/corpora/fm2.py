"""Fool Me Twice (Eisenschlos et al., 2021): claims that players wrote to mislead a reader of a Wikipedia page.

One published file is read, and split by page. A sentence often says "he" or "it", so the page's title goes with it.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, add_with_documents
from claimline.corpora.support.splits import learning_split
from claimline.system.digests import fraction
from claimline.text.files import Text, read_json_lines

_ADDRESS = (
    "https://raw.githubusercontent.com/google-research/fool-me-twice/d9db753e5acf91c0d9bf543db327ab655661eb94/dataset"
)
_TEST_SHARE = 0.35
_DISTRACTED_SHARE = 0.4


class _Sentence(BaseModel):
    text: Text


class _Record(BaseModel):
    id: Text
    text: Text
    label: Literal["SUPPORTS", "REFUTES"]
    wikipedia_page: Text
    gold_evidence: list[_Sentence]
    retrieved_evidence: list[_Sentence]


def read_fm2(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """A claim has its writer's own sentences. Some training claims also have those that a search brought."""
    path, corpus = CORPUS.file_named(folder, "dev.jsonl"), ClaimSet()
    for row, record in read_json_lines(path, _Record):
        page = record.wikipedia_page
        split = "test" if fraction(f"test {page}") < _TEST_SHARE else learning_split(page)
        label = "supported" if record.label == "SUPPORTS" else "refuted"
        claim = SourceClaim(f"fm2-{record.id}", "fm2", record.text, label, split, path.name, row)
        distracted = split != "test" and fraction(f"distract {record.id}") < _DISTRACTED_SHARE
        sentences = dict.fromkeys(each.text for each in record.gold_evidence + record.retrieved_evidence * distracted)
        add_with_documents(corpus, claim, [Page("Wikipedia", text, page) for text in sentences], documents)
    return [corpus]


CORPUS = Corpus(
    title="FM2",
    credit="Eisenschlos et al., 2021",
    terms="Apache-2.0",
    commercial=True,
    trains=["judge"],
    files=["dev.jsonl*"],
    obtain="Take dataset/dev.jsonl from https://github.com/google-research/fool-me-twice",
    downloads=[Download(_ADDRESS, "dev.jsonl", "eeb36a4757fb86412f1d7ad5197ffd6ffa837c1cf7fb3c0067d82d0b65257229")],
    read_claims=read_fm2,
    shares_evidence=True,
)
