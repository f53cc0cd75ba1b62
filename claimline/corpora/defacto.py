"""DeFacto (Liu et al., 2023): one-sentence summaries of news articles, with people's corrections of the wrong ones.

Its `abstract` is the article's own summary, and is never evidence.
"""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus, Download
from claimline.corpora.support.screening import Page, add_with_documents
from claimline.corpora.support.splits import learning_split
from claimline.system.digests import fraction
from claimline.text.files import Text, read_json_lines

_ADDRESS = "https://raw.githubusercontent.com/microsoft/DeFacto/a7e70a2fab6b6953f88a2e56d5b14feb4ff5beef/data"
_CORRECTIONS_AS_CLAIMS = 0.25
"""They are shorter and plainer than the summaries that needed none, and must not outnumber those."""


class _Feedback(BaseModel):
    summary: Text | None = None


class _Record(BaseModel):
    article: Text
    candidate: Text
    doc_id: int
    has_error: bool
    intrinsic_error: bool
    """It misstates the article. Any other error adds what the article does not say."""
    feedback: _Feedback | None = None


def read_defacto(folder: Path, _: Mapping[str, str], documents: int) -> list[ClaimSet]:
    """The published `val` is our test split. Outside it, some corrections are also supported claims."""
    corpus = ClaimSet()
    for stem in ("train", "val"):
        path = CORPUS.file_named(folder, f"{stem}.jsonl")
        mended = []
        for row, record in read_json_lines(path, _Record):
            split = "test" if stem == "val" else learning_split(str(record.doc_id))
            fault = "unsupported" if record.intrinsic_error else "partly-unproven"
            label = fault if record.has_error else "supported"
            claim = SourceClaim(f"defacto-{stem}-{row}", "defacto", record.candidate, label, split, path.name, row)
            if record.has_error and record.feedback:
                claim.correction = " ".join((record.feedback.summary or "").split())
            pages = [Page("article", record.article)]
            add_with_documents(corpus, claim, pages, documents)
            if text := claim.correction * (split != "test" and fraction(claim.id) < _CORRECTIONS_AS_CLAIMS):
                right = SourceClaim(f"{claim.id}-corrected", "defacto", text, "supported", split, path.name, row)
                mended.append((right, pages))
        # Apart from their originals, or the gate on alignment would find neighbours with the same evidence.
        for right, pages in mended:
            add_with_documents(corpus, right, pages, documents)
    return [corpus]


CORPUS = Corpus(
    title="DeFacto",
    credit="Liu et al., 2023",
    terms="MIT; for its articles, which are the BBC's, not stated",
    trains=["judge", "editor"],
    files=["train.jsonl*", "val.jsonl*"],
    obtain="Take data/train.jsonl and data/val.jsonl from https://github.com/microsoft/DeFacto",
    downloads=[
        Download(_ADDRESS, "train.jsonl", "53a0e42f2d627170e00d3db32a367bfe8280f2a61c77aee6e2f8a2a354b72f78"),
        Download(_ADDRESS, "val.jsonl", "f7f4ec9c2526d5e7bb542dcfb05d5df6444d9840cc3036ef6b90a8d5377b6466"),
    ],
    read_claims=read_defacto,
)
