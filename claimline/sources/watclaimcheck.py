"""The PolitiFact claims of WatClaimCheck (Khan et al., 2022), with premise articles as their documents."""

import re
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel

from claimline.errors import InputError
from claimline.records import Document
from claimline.sources.corpus import Corpus, SourceClaim
from claimline.sources.leaks import leak_in
from claimline.sources.scale import FLIP_REASON, is_flip, parse_rating
from claimline.text.files import Text, read_json

_SPLIT_FILES = {"train": "train.json", "validation": "valid.json", "test": "test.json"}
_PROSE = re.compile(r"""[.!?]["'”)]*(?: |$)""")
_MIN_WORDS = 6


class _Metadata(BaseModel):
    id: int
    claim: Text
    premise_articles: dict[Text, Text]


class _Label(BaseModel):
    review_url: Text
    # Not `rating`, which files "pants on fire" and "pants-fire" under different classes.
    original_rating: str
    review_article: Text


class _Record(BaseModel):
    metadata: _Metadata
    label: _Label


def read_watclaimcheck(folder: Path, spellings: Mapping[str, str]) -> Corpus:
    corpus = Corpus()
    articles = folder / "articles"
    if not articles.is_dir():
        raise InputError(f"{articles} is missing. Put the release's articles/ beside train.json.")
    for split, name in _SPLIT_FILES.items():
        records = read_json(folder / name, list[_Record])
        if not records:
            raise InputError(f"{folder / name} holds no claims. Replace it with a whole copy.")
        for row, record in enumerate(records, 1):
            claim_id, label = f"wat-{record.metadata.id}", record.label
            if "politifact.com/" not in label.review_url:
                corpus.drop(claim_id, "rated by another site than PolitiFact")
            elif is_flip(label.original_rating):
                corpus.drop(claim_id, FLIP_REASON)
            else:
                rating = parse_rating(label.original_rating, f"{folder / name}, item {row}", spellings)
                claim = SourceClaim(claim_id, "watclaimcheck", record.metadata.claim, rating, split, name, row)
                claim.url = label.review_url
                claim.review = "\n\n".join(_lines(articles, label.review_article))
                _add_premises(corpus, claim, articles, record.metadata.premise_articles)
                corpus.add(claim)
    return corpus


def prose_of(lines: list[str]) -> str:
    """Rejoin a text browser's wrapped lines into paragraphs, and leave out the blocks that hold no sentence."""
    blocks = (" ".join(" ".join(block).split()) for _, block in groupby(lines, key=lambda line: bool(line.strip())))
    return "\n\n".join(block for block in blocks if _PROSE.search(block) and len(block.split()) >= _MIN_WORDS)


def _add_premises(corpus: Corpus, claim: SourceClaim, articles: Path, premises: dict[str, str]) -> None:
    found = {url: _lines(articles, name) for url, name in premises.items()}
    claim.evidence_found = not found or any(found.values())
    for url, lines in found.items():
        text = prose_of(lines)
        if reason := leak_in(url, text) if text else "the article is missing or holds no prose":
            corpus.drop(claim.id, reason, part=url)
        else:
            claim.documents.append(Document(url, text))


def _lines(articles: Path, name: str) -> list[str]:
    path = articles / Path(name).name
    return read_json(path, list[Text]) if path.is_file() and path.stat().st_size else []
