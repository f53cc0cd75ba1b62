import asyncio
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from threading import Lock

from yarl import URL

from claimline.documents.content import Unreadable
from claimline.documents.places import PlacedDocument
from claimline.errors import ClaimlineError
from claimline.records import Document
from claimline.search import passages
from claimline.search.finder import Embedder, Warn
from claimline.search.live.articles import Articles
from claimline.search.live.pacing import Pacing
from claimline.search.live.queries import queries
from claimline.search.live.robots import Robots
from claimline.search.live.services import SERVICES, EnginesFailed, Hit, QueryRefused
from claimline.search.live.settings import LiveSettings
from claimline.search.live.web import Patience, Web, open_web
from claimline.search.ranking import Ranker

_CLAIMS_KEPT = 1_000
"""More than can wait between their search and their result."""


class LiveFinder:
    """A failed search raises ClaimlineError, so that an outage is never taken for a lack of evidence."""

    def __init__(self, settings: LiveSettings, encoder: Embedder, warn: Warn) -> None:
        self._settings, self._warn = settings, warn
        self._service = SERVICES[settings.service]
        self._ranker, self._pacing, self._robots = Ranker(encoder), Pacing(), Robots()
        self._lock = Lock()
        self._skipped: dict[str, list[str]] = {}

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        return [self._find(claim) for claim in claims]

    def skipped(self, claim: str) -> list[str]:
        return self._skipped.get(claim, [])

    def _find(self, claim: str) -> list[Document]:
        skipped: list[str] = []

        def leave_out(message: str) -> None:
            skipped.append(message)
            self._warn(message)

        with self._lock:
            documents = asyncio.run(self._gather(claim, leave_out))
            self._skipped.pop(claim, None)
            self._skipped[claim] = skipped
            if len(self._skipped) > _CLAIMS_KEPT:
                del self._skipped[next(iter(self._skipped))]
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(passages.SCHEMA)
            passages.add(database, 0, documents)
            return self._ranker.documents(claim, passages.search(database, claim))

    async def _gather(self, claim: str, leave_out: Warn) -> list[PlacedDocument]:
        async with open_web(self._settings, self._pacing) as web:
            articles = Articles(web, self._robots, leave_out)
            for query in (wordings := queries(claim)):
                if hits := articles.chosen(await self._search(web, query, is_widest=query == wordings[-1])):
                    return await articles.read(hits)
        return []

    async def _search(self, web: Web, query: str, *, is_widest: bool) -> list[Hit]:
        name, service = self._settings.service, self._service

        async def admit(_: URL) -> float:
            return service.seconds_between

        url = service.address(self._settings.url, query)
        try:
            limits = self._settings.limits
            deadline = time.monotonic() + limits.seconds_a_search
            patience = Patience(limits.attempts_a_search, service.says_busy)
            answer = await web.get(url, deadline, admit, named_by_user=True, patience=patience)
            if answer.status != 200:
                raise Unreadable(f"it answers HTTP {answer.status}")
            return service.hits(answer.body)
        except QueryRefused as error:
            self._warn(f"The {name} search refuses the words {query!r}: {error}")
            return []
        except Unreadable as error:
            # Some engine of many is nearly always failing, and the others may yet find something with fewer words.
            if isinstance(error, EnginesFailed) and not is_widest:
                return []
            raise ClaimlineError(f"The {name} search at {url.host} failed: {error}. {service.remedy}") from None
