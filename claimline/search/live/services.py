"""How each search service is asked, and how its answer is read."""

import io
import json
import re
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

# GDELT sends these as plain text, with status 200.
_GDELT_REFUSAL = re.compile(rb"[^{]{0,200}?(?:too short|too long|too common|illegal character)")
_GDELT_BUSY = re.compile(rb"[^{]{0,200}?limit requests", re.IGNORECASE)
_GDELT_LINK = re.compile(r'"url" ?: ?"(https?:[^"\s]+)"')


class QueryRefused(Exception):
    """The service works, but not for these words."""


class EnginesFailed(Unreadable):
    """Nothing was found, and some of the engines that the service asks gave no answer."""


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
    says_busy: Callable[[bytes], object] | None = None
    """Whether an answer of status 200 asks for a pause."""


class _Link(BaseModel):
    url: str | None = None


class _GdeltAnswer(BaseModel):
    articles: list[_Link] = []


class _SearxngAnswer(BaseModel):
    results: list[_Link]
    unresponsive_engines: list[list[object]] = []
    """Each engine's name and fault."""


def _gdelt_address(url: str, query: str) -> URL:
    return URL(url).update_query(
        query=f"{query} sourcelang:english", mode="artlist", format="json", sort="hybridrel", maxrecords=75
    )


def _gdelt_hits(body: bytes) -> list[Hit]:
    if _GDELT_REFUSAL.match(body):
        raise QueryRefused(body[:200].decode(errors="replace").strip())
    # It answers some queries that match nothing with no text at all.
    if not (text := body.decode("utf-8-sig", errors="replace").strip()):
        return []
    try:
        return [Hit(each.url) for each in _parsed(body, _GdeltAnswer).articles if each.url]
    except Unreadable:
        # It does not escape its titles properly, and one stray backslash or quotation mark would lose every link.
        if text.startswith("{") and (links := _GDELT_LINK.findall(text)):
            return [Hit(link.replace("\\/", "/")) for link in links]
        raise


def _searxng_address(url: str, query: str) -> URL:
    return URL(url).update_query(
        {"categories": "news", "language": "en", **URL(url).query, "q": query, "format": "json"}
    )


def _searxng_hits(body: bytes) -> list[Hit]:
    answer = _parsed(body, _SearxngAnswer)
    hits = [Hit(each.url) for each in answer.results if each.url]
    if not hits and answer.unresponsive_engines:
        faults = "; ".join(": ".join(map(str, engine)) for engine in answer.unresponsive_engines)
        raise EnginesFailed(f"it found nothing while engines were failing ({' '.join(faults.split())[:200]})")
    return hits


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


_TRY_ANOTHER = "Try again later, or name another service with --search."
SERVICES = {
    "gdelt": Service(_gdelt_address, _gdelt_hits, 5, _TRY_ANOTHER, _GDELT_BUSY.match),
    "google-news": Service(_google_address, _google_hits, 1, _TRY_ANOTHER),
    "rss": Service(_rss_address, _rss_hits),
    "searxng": Service(
        _searxng_address,
        _searxng_hits,
        0,
        "Check --search-url, its engines, and that search.formats in its settings.yml has json.",
    ),
}
