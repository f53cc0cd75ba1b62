"""When each server may next be asked."""

import asyncio
import math
import time

from yarl import URL

from claimline.documents.content import Unreadable

_LONGEST_PAUSE = 86_400


class Pacing:
    def __init__(self) -> None:
        self._not_before: dict[URL, float] = {}

    def pause(self, url: URL, seconds: float) -> None:
        now = time.monotonic()
        self._not_before = {origin: end for origin, end in self._not_before.items() if end > now}
        self._not_before[url.origin()] = max(self._not_before.get(url.origin(), 0), now + min(seconds, _LONGEST_PAUSE))

    async def turn(self, url: URL, deadline: float, gap: float) -> None:
        """Wait for the server, and keep the next request `gap` seconds away. A wait past the deadline is not begun."""
        while (wait := self._not_before.get(url.origin(), 0) - time.monotonic()) > 0:
            if time.monotonic() + wait >= deadline:
                raise Unreadable(f"the server asks for a pause of {math.ceil(wait):,} more seconds")
            await asyncio.sleep(wait)
        self.pause(url, gap)
