"""Limits on the bodies of requests, beside the size of each."""

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimline.errors import InputError
from claimline.text.requests import MAX_DOCUMENTS

MAX_VALUES = 10_000
MAX_HELD_BYTES = 128 << 20

_SMALL_BYTES = 64 << 10
_RETRY_SECONDS = 10


class HeldBodies:
    """Limits the bytes of all the requests under way. A small one is always let in."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._held = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            size = len(message.get("body", b""))
            received, self._held = received + size, self._held + size
            if size and received > _SMALL_BYTES and self._held > MAX_HELD_BYTES:
                cause = f"The server already holds {MAX_HELD_BYTES >> 20} MiB of requests."
                raise HTTPException(429, f"{cause} Try again shortly.", {"Retry-After": str(_RETRY_SECONDS)})
            return message

        try:
            await self._app(scope, counted, send)
        finally:
            self._held -= received


class BoundedRoute(APIRoute):
    """Counts a JSON body's values first: 8 MB of `1,1,1` would take gigabytes to parse and refuse.

    It is for a router's `route_class`. A route that reads its own body, as for a file, is left alone.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def bounded(request: Request) -> Response:
            if has_more_values(await request.body(), MAX_VALUES):
                raise InputError(
                    f"The body has more than the limit of {MAX_VALUES:,} JSON values. "
                    f"Give the evidence as one text, or as a list of up to {MAX_DOCUMENTS}."
                )
            return await handle(request)

        return bounded if self.body_field else handle


def has_more_values(body: bytes, most: int) -> bool:
    """Without parsing: every value inside another follows a comma or an opening bracket that is in no string."""
    if len(body) <= most:
        return False
    text = body.decode(json.detect_encoding(body), errors="replace")
    # A value brings at most two strings, its name and itself.
    quotes = 4 * most + 2
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', quotes + 1)
    return len(pieces) > quotes + 1 or sum(piece.count(mark) for piece in pieces[::2] for mark in ",[{") > most
