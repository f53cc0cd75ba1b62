"""GET within limits of time, size and redirects. It uses no proxy, cookie or stored password."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp
from yarl import URL

from claimline.documents.content import Unreadable
from claimline.search.live.addresses import guarded_socket, web_address
from claimline.search.live.pacing import Pacing
from claimline.search.live.settings import LiveSettings
from claimline.system.retry_after import retry_after

AGENT = "Claimline"

Admit = Callable[[URL], Awaitable[float]]
"""Called before each hop. Raises Unreadable, or gives the seconds that its server wants between requests."""

_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (429, 502, 503, 504)
# A news site's Content-Security-Policy, links and cookies outgrow aiohttp's defaults of 8,190 bytes and 128 headers.
_BYTES_A_HEADER = 128 << 10
_HEADERS = 256


@dataclass(frozen=True)
class Patience:
    attempts: int
    says_busy: Callable[[bytes], object] | None = None


@dataclass(frozen=True)
class Answer:
    url: URL
    status: int
    media_type: str
    body: bytes
    location: str | None


@dataclass(frozen=True)
class Web:
    settings: LiveSettings
    pacing: Pacing
    guarded: aiohttp.ClientSession
    unguarded: aiohttp.ClientSession

    async def get(
        self, url: URL, deadline: float, admit: Admit, *, named_by_user: bool = False, patience: Patience | None = None
    ) -> Answer:
        """A server that the user named may be private. One to which it redirects may not."""
        trusted = url.origin() if named_by_user else None
        patience = patience or Patience(self.settings.limits.attempts_an_article)
        try:
            async with asyncio.timeout(deadline - time.monotonic()):
                for _ in range(self.settings.limits.redirects + 1):
                    session = self.unguarded if url.origin() == trusted else self.guarded
                    answer = await self._ask(session, url, deadline, await admit(url), patience)
                    if answer.status not in _REDIRECTS or not answer.location:
                        return answer
                    url = web_address(answer.location, url)
        except TimeoutError:
            raise Unreadable("the answer did not come in time") from None
        except aiohttp.ClientConnectorError as error:
            raise Unreadable(f"no connection was made ({error.os_error.strerror or error.os_error})") from None
        except (aiohttp.ClientError, ValueError) as error:
            # Their own messages repeat the address, which may hold a key.
            raise Unreadable(f"the request failed ({type(error).__name__})") from None
        raise Unreadable(f"it redirects more than {self.settings.limits.redirects} times")

    async def _ask(
        self, session: aiohttp.ClientSession, url: URL, deadline: float, gap: float, patience: Patience
    ) -> Answer:
        limits = self.settings.limits
        for attempt in range(patience.attempts):
            await self.pacing.turn(url, deadline, gap)
            try:
                async with session.get(url, allow_redirects=False) as response:
                    status, asked = response.status, retry_after(response.headers.get("Retry-After", ""))
                    body = await self._body(response) if status == 200 else b""
            except aiohttp.ServerDisconnectedError:
                fault, asked = "it hangs up", None
            else:
                if status not in _BUSY and not (patience.says_busy and patience.says_busy(body)):
                    self.pacing.pause(url, asked or 0)
                    return Answer(url, status, response.content_type, body, response.headers.get("Location"))
                fault = f"HTTP {status}" if status in _BUSY else "it asks for fewer requests"
            usual = min(limits.seconds_to_retry * 2**attempt, limits.most_seconds_to_retry)
            self.pacing.pause(url, usual if asked is None else asked)
        raise Unreadable(f"the server stays busy ({fault})")

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        limit, body = self.settings.limits.bytes_an_answer, bytearray()
        while max(len(body), response.content_length or 0) <= limit:
            if not (chunk := await response.content.read(1 << 16)):
                return bytes(body)
            body += chunk
        raise Unreadable(f"the answer is larger than the limit of {limit / (1 << 20):g} MiB")


@asynccontextmanager
async def open_web(settings: LiveSettings, pacing: Pacing) -> AsyncIterator[Web]:
    guard = partial(guarded_socket, settings.private_networks)
    async with _session(socket_factory=guard) as guarded, _session() as unguarded:
        yield Web(settings, pacing, guarded, unguarded)


def _session(**connecting: Any) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit_per_host=2, **connecting),
        headers={"User-Agent": AGENT},
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_BYTES_A_HEADER,
        max_field_size=_BYTES_A_HEADER,
        max_headers=_HEADERS,
    )
