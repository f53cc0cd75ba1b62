"""The PolitiFact claims of WatClaimCheck (Khan et al., 2022), with premise articles as their documents."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus
from claimline.corpora.support.scale import FLIP_REASON, is_flip, parse_rating
from claimline.corpora.support.screening import Page, attach_documents
from claimline.documents.page_dumps import headings_of, prose_of
from claimline.errors import InputError
from claimline.text.files import Text, read_json, reading

CLAIMS_AT_ONCE = 200

_MISSING = "the article is missing or empty"
_SPLIT_FILES = {"train": "train.json", "validation": "valid.json", "test": "test.json"}


class _Metadata(BaseModel):
    id: int
    claim: Text
    premise_articles: dict[Text, Text | None] | None


class _Label(BaseModel):
    review_url: Text
    # Not `rating`, which files "pants on fire" and "pants-fire" under different classes.
    original_rating: str | None
    review_article: Text | None


class _Record(BaseModel):
    metadata: _Metadata
    label: _Label


def read_watclaimcheck(folder: Path, spellings: Mapping[str, str], documents: int) -> Iterator[ClaimSet]:
    """The release in parts, so that only one part's articles are in memory."""
    articles = folder / "articles"
    if not articles.is_dir():
        raise InputError(f"{articles} is missing. Put the release's articles/ beside train.json.")
    for split, name in _SPLIT_FILES.items():
        part = ClaimSet()
        rated = list(_rated(folder / name, spellings, part))
        # Parts of even size, because the alignment gate needs rows around each row.
        count = max(1, math.ceil(len(rated) / CLAIMS_AT_ONCE))
        for number in range(count):
            for record, rating, row in rated[number * len(rated) // count : (number + 1) * len(rated) // count]:
                claim = SourceClaim(_id_of(record), "watclaimcheck", record.metadata.claim, rating, split, name, row)
                claim.url = record.label.review_url
                claim.review = "\n\n".join(_lines(articles, record.label.review_article))
                if not claim.review.strip():
                    part.drop(claim.id, _MISSING, part="review article")
                pages = _premises(part, claim, articles, record.metadata.premise_articles or {})
                attach_documents(part, claim, pages, documents)
                part.add(claim)
            yield part
            part = ClaimSet()


def _rated(path: Path, spellings: Mapping[str, str], part: ClaimSet) -> Iterator[tuple[_Record, str, int]]:
    records = read_json(path, list[_Record])
    if not records:
        raise InputError(f"{path} holds no claims. Replace it with a whole copy.")
    for row, record in enumerate(records, 1):
        label = record.label.original_rating
        if "politifact.com/" not in record.label.review_url.casefold():
            part.drop(_id_of(record), "rated by another site than PolitiFact")
        elif not label:
            part.drop(_id_of(record), "the claim has no rating")
        elif is_flip(label):
            part.drop(_id_of(record), FLIP_REASON)
        else:
            yield record, parse_rating(label, f"{path}, item {row}", spellings), row


def _id_of(record: _Record) -> str:
    return f"wat-{record.metadata.id}"


def _premises(part: ClaimSet, claim: SourceClaim, articles: Path, premises: Mapping[str, str | None]) -> Iterator[Page]:
    claim.evidence_found = not premises
    for url, name in premises.items():
        if lines := _lines(articles, name):
            claim.evidence_found = True
            yield Page(url.strip() or "article", prose_of(lines), headings=headings_of(lines))
        else:
            part.drop(claim.id, _MISSING, part=url)


def _lines(articles: Path, name: str | None) -> list[str]:
    path = articles / Path(name or "").name
    if not path.is_file():
        return []
    with reading(path):
        return read_json(path, list[Text]) if path.read_bytes().strip() else []


CORPUS = Corpus(
    title="WatClaimCheck",
    credit="Khan et al., 2022; ratings by PolitiFact",
    terms="non-commercial research",
    trains=["checker"],
    files=["*.json", "articles"],
    obtain="Ask the authors for train.json, valid.json, test.json and articles/ at "
    "https://github.com/nxii/WatClaimCheck",
    read_claims=read_watclaimcheck,
    listed_by_xclaimcheck=True,
)
