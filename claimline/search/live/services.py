"""How each search service is asked, and how its answer is read."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import quote

import feedparser
from pydantic import BaseModel
from yarl import URL

from claimline.documents.content import Unreadable
from claimline.search.live.settings import QUERY_MARK

Shape = TypeVar("Shape", bound=BaseModel)


class QueryRefused(Exception):
    """The service works, but not for these words."""


@dataclass(frozen=True)
class Hit:
    link: str
    headline: str | None = None
    """Stands in for an article that cannot be fetched."""
    publisher: str | None = None
    """The publisher's address, where the link hides it."""


@dataclass(frozen=True)
class Service:
    address: Callable[[str, str], URL]
    """From the service's own address and a query."""
    hits: Callable[[bytes], list[Hit]]
    seconds_between: float = 0
    remedy: str = "Check --search-url and the connection, or try again later."


class _Link(BaseModel):
    url: str | None = None


class _GdeltAnswer(BaseModel):
    articles: list[_Link] = []


class _SearxngAnswer(BaseModel):
    results: list[_Link]


def _gdelt_address(url: str, query: str) -> URL:
    return URL(url).update_query(
        query=f"{query} sourcelang:english", mode="artlist", format="json", sort="hybridrel", maxrecords=75
    )


def _gdelt_hits(body: bytes) -> list[Hit]:
    """GDELT refuses a query in plain text, with status 200."""
    if any(cause in body[:200] for cause in (b"too short", b"too long", b"too common")) and b"{" not in body[:5]:
        raise QueryRefused(body[:200].decode(errors="replace").strip())
    return [Hit(each.url) for each in _parsed(body, _GdeltAnswer).articles if each.url]


def _searxng_address(url: str, query: str) -> URL:
    return URL(url).update_query(
        {"categories": "news", "language": "en", **URL(url).query, "q": query, "format": "json"}
    )


def _searxng_hits(body: bytes) -> list[Hit]:
    return [Hit(each.url) for each in _parsed(body, _SearxngAnswer).results if each.url]


def _rss_address(url: str, query: str) -> URL:
    return URL(url.replace(QUERY_MARK, quote(query, safe="")))


def _rss_hits(body: bytes) -> list[Hit]:
    return [Hit(entry.link) for entry in _entries(body)]


def _google_address(url: str, query: str) -> URL:
    return URL(url).update_query({"hl": "en-US", "gl": "US", "ceid": "US:en", **URL(url).query, "q": query})


def _google_hits(body: bytes) -> list[Hit]:
    """Only a browser can follow Google's links, so the headline is all there is to read."""
    hits = []
    for entry in _entries(body):
        publisher = entry.get("source", {})
        headline = entry.get("title", "").removesuffix(f" - {publisher.get('title')}")
        hits.append(Hit(entry.link, headline, publisher.get("href")))
    return hits


def _parsed(body: bytes, shape: type[Shape]) -> Shape:
    try:
        # Not strict, so that a control character in one title does not lose every link.
        return shape.model_validate(json.loads(body, strict=False))
    except (ValueError, RecursionError):
        raise Unreadable("the answer is not the JSON that was asked for") from None


def _entries(body: bytes) -> list[feedparser.FeedParserDict]:
    # As a stream, since feedparser would take bare bytes for the name of a file.
    feed = feedparser.parse(io.BytesIO(body))
    if not feed.get("version"):
        raise Unreadable("the answer is not an RSS or Atom feed")
    return [entry for entry in feed.entries if entry.get("link")]


SERVICES = {
    "gdelt": Service(_gdelt_address, _gdelt_hits, 5, "Try again later, or name another service with --search."),
    "google-news": Service(_google_address, _google_hits, 1, "Try again later, or name another service with --search."),
    "rss": Service(_rss_address, _rss_hits),
    "searxng": Service(
        _searxng_address, _searxng_hits, 0, "Check --search-url, and that search.formats in its settings.yml has json."
    ),
}
