"""What each site's robots.txt allows, after RFC 9309."""

import asyncio
import time
from collections import OrderedDict
from weakref import WeakValueDictionary

from protego import Protego
from yarl import URL

from claimline.documents.content import Unreadable
from claimline.search.live.web import AGENT, Admit, Web

_BYTES_READ = 500 << 10
_SECONDS_KEPT = 3_600
_SITES_KEPT = 200


class Robots:
    def __init__(self) -> None:
        self._known: OrderedDict[URL, tuple[float, Protego]] = OrderedDict()
        self._asking: WeakValueDictionary[URL, asyncio.Lock] = WeakValueDictionary()

    async def admit(self, web: Web, url: URL, deadline: float, admit_site: Admit) -> float:
        """Raises Unreadable for a forbidden address. Otherwise gives the site's Crawl-delay."""
        origin = url.origin()
        async with self._asking.setdefault(origin, asyncio.Lock()):
            expires, rules = self._known.pop(origin, (0, None))
            if rules is None or expires < time.monotonic():
                expires, rules = time.monotonic() + _SECONDS_KEPT, await _fetch(web, origin, deadline, admit_site)
            self._known[origin] = expires, rules
            if len(self._known) > _SITES_KEPT:
                self._known.popitem(last=False)
        if not rules.can_fetch(str(url), AGENT):
            raise Unreadable("the site's robots.txt forbids it")
        return rules.crawl_delay(AGENT) or 0


async def _fetch(web: Web, origin: URL, deadline: float, admit_site: Admit) -> Protego:
    """A site with no such file allows everything, and one that fails to give it allows nothing."""
    answer = await web.get(origin / "robots.txt", deadline, admit_site)
    if answer.status >= 500:
        raise Unreadable(f"the site's robots.txt cannot be read (HTTP {answer.status})")
    return Protego.parse(answer.body[:_BYTES_READ].decode("utf-8-sig", errors="replace"))
