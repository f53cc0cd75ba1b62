"""XClaimCheck (Kao and Yen, 2024): the topics and split of PolitiFact articles, with no text of its own."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from claimline.errors import InputError
from claimline.text.files import Text, read_json

_SPLIT_FILES = {"train": "training.json", "validation": "validation.json", "test": "test.json"}


@dataclass(frozen=True)
class Listing:
    article: str
    split: str
    topics: list[str]


class _Entry(BaseModel):
    url: Text
    topics: list[Text]


def article_key(url: str) -> str:
    """`year/month/day/speaker/slug`, the part of an article's address that outlived PolitiFact's redesign."""
    return "/".join(url.split("?")[0].strip().strip("/").casefold().split("/")[-5:])


def read_xclaimcheck(folder: Path) -> list[Listing]:
    entries = read_json(folder / "id_topics.json", dict[str, _Entry])
    split_of: dict[str, str] = {}
    for split, name in _SPLIT_FILES.items():
        # Every topic folder repeats its whole domain's list, so the folders say nothing about topics.
        for path in sorted(folder.glob(f"XClaimCheck_dataset/*/*/{name}")):
            split_of |= {str(claim_id): split for claim_id in read_json(path, list[str | int])}
    if unsplit := [claim_id for claim_id in entries if claim_id not in split_of]:
        raise InputError(
            f"{folder / 'XClaimCheck_dataset'} gives no split for {len(unsplit):,} claims of id_topics.json, "
            f"such as {unsplit[0]}. Replace the folder with a whole copy."
        )
    listings: dict[str, Listing] = {}
    for claim_id, entry in entries.items():
        article = article_key(entry.url)
        listings.setdefault(article, Listing(article, split_of[claim_id], entry.topics))
    return list(listings.values())
