"""From a search's links to documents."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from yarl import URL

from claimline.documents.content import Content, Unreadable
from claimline.documents.html import read_html
from claimline.documents.pdf import read_pdf
from claimline.documents.places import PlacedDocument, PlacedText
from claimline.search.finder import Warn
from claimline.search.live.addresses import site_is_allowed, web_address
from claimline.search.live.robots import Robots
from claimline.search.live.services import Hit
from claimline.search.live.web import Answer, Web

ARTICLES_A_CLAIM = 8

_READERS: dict[str, Callable[[bytes], Content]] = {
    "text/html": read_html,
    "application/xhtml+xml": read_html,
    # OCR would take longer than a search may.
    "application/pdf": partial(read_pdf, with_ocr=False),
}


@dataclass(frozen=True)
class Articles:
    web: Web
    robots: Robots
    warn: Warn

    def chosen(self, hits: Sequence[Hit]) -> dict[URL, Hit]:
        """The first few that are web addresses on allowed sites."""
        chosen: dict[URL, Hit] = {}
        for hit in hits:
            try:
                url, site = web_address(hit.link).with_user(None), web_address(hit.publisher or hit.link)
            except Unreadable:
                continue
            if site_is_allowed(site, self.web.settings) and len(chosen) < ARTICLES_A_CLAIM:
                chosen.setdefault(url, hit)
        return chosen

    async def read(self, hits: dict[URL, Hit]) -> list[PlacedDocument]:
        headlines = {url: " ".join(hit.headline.split()) for url, hit in hits.items() if hit.headline}
        documents = [PlacedDocument(str(url), [PlacedText(text, "headline")]) for url, text in headlines.items()]
        answers = await asyncio.gather(*(self._fetch(url) for url, hit in hits.items() if hit.headline is None))
        # Only now, since extraction would use up the time of the other requests.
        for url, answer in {each.url.with_user(None): each for each in answers if each}.items():
            try:
                documents += _READERS[answer.media_type](answer.body).documents(str(url))
            except Unreadable as error:
                self.warn(f"{url} is left out: {error}.")
        return documents

    async def _fetch(self, url: URL) -> Answer | None:
        deadline = time.monotonic() + self.web.settings.limits.seconds_an_article

        async def admit(hop: URL) -> float:
            await self._admit_site(hop)
            return await self.robots.admit(self.web, hop, deadline, self._admit_site)

        try:
            answer = await self.web.get(url, deadline, admit)
            if answer.status != 200:
                raise Unreadable(f"the server answers HTTP {answer.status}")
            if answer.media_type not in _READERS:
                raise Unreadable(f"it is {answer.media_type[:80]}, not a web page or a PDF")
        except Unreadable as error:
            self.warn(f"{url} is left out: {error}.")
            return None
        return answer

    async def _admit_site(self, url: URL) -> float:
        if not site_is_allowed(url, self.web.settings):
            raise Unreadable(f"it redirects to {url.host}, which --allow-site or --deny-site rules out")
        return 0
