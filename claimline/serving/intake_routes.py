"""What the review page calls to bring work in. These routes are no part of the public API."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from claimline.errors import InputError
from claimline.serving.api import while_connected
from claimline.serving.bodies import BoundedRoute
from claimline.serving.check_queue import Answer, CheckQueue
from claimline.serving.intake import (
    content_of,
    documents_in,
    further_check,
    origin_in,
    pasted_row,
    renumbered,
    require_within_limits,
)
from claimline.serving.page_bodies import Id, Key, MoreEvidence, PastedClaim, PastedSpeech, TableForm
from claimline.serving.refusals import AsciiJson
from claimline.serving.reviews.preview import lacks_evidence, preview
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import COLUMNS, read_sheet
from claimline.serving.reviews.speeches import read_speech
from claimline.serving.reviews.store import MissingError, Store
from claimline.serving.scheduler import Caller
from claimline.serving.visitors import Visitor, Visitors
from claimline.system.digests import digest

Keep = Callable[[], dict[str, Any]]
"""Stores some finished work, and gives its place on the page."""

_MOST_UNKEPT = 32


def intake_routes(queue: CheckQueue, store: Store, visitors: Visitors) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False, route_class=BoundedRoute)
    visiting = Depends(visitors)
    unkept: dict[str, Keep] = {}

    def offer(keep: Keep) -> Response:
        """Slow work is stored only when its page asks again, since a proxy may not pass on that it was cancelled."""
        unkept[ticket := secrets.token_hex()] = keep
        for oldest in list(unkept)[:-_MOST_UNKEPT]:
            del unkept[oldest]
        return AsciiJson({"ticket": ticket})

    @routes.post("/tickets/{ticket}")
    async def keep(ticket: str) -> Response:
        if ticket not in unkept:
            raise MissingError("The server has lost the result, perhaps in a restart. Try again.")
        return AsciiJson(await run_in_threadpool(unkept.pop(ticket)))

    @routes.post("/claims")
    async def paste(body: PastedClaim, client: Request, visitor: Annotated[Visitor, visiting]) -> Response:
        author, row = visitor.author, await run_in_threadpool(pasted_row, body)
        answer = _sound(await while_connected(client, queue.check(row.request)))

        def keep() -> dict[str, Any]:
            kept = store.add_single(*answer, row, author)
            return {"sheet": kept.sheet, "claim": kept.id}

        return offer(keep)

    @routes.post("/claims/{claim}/checks")
    async def check_again(
        claim: Id, body: MoreEvidence, client: Request, visitor: Annotated[Visitor, visiting], key: Key | None = None
    ) -> Response:
        author, before = visitor.author, await run_in_threadpool(store.claim, claim)
        speech = await run_in_threadpool(store.speech_of, before.sheet)
        request, added, left_out = await run_in_threadpool(further_check, before, body.sources, speech)
        read, result = _sound(await while_connected(client, queue.check(request, left_out)))
        result = speech.flagged(result) if speech else result

        def keep() -> dict[str, Any]:
            once = _key_of(key, claim, body.model_dump(), [(each.source, each.text) for each in before.work.aside])
            step = store.add_check(before, added, read, renumbered(result, before), author, once)
            return {"sheet": before.sheet, "claim": claim, "step": step}

        return offer(keep)

    @routes.post("/speeches")
    async def scan(
        body: PastedSpeech, client: Request, visitor: Annotated[Visitor, visiting], key: Key | None = None
    ) -> Response:
        work = queue.submit_long(partial(_scan, queue, store, body, visitor.author, key))
        return offer(await while_connected(client, work))

    @routes.post("/previews")
    async def look(client: Request, form: Annotated[TableForm, Query()]) -> Response:
        upload = _upload(form, await client.body())
        return AsciiJson(asdict(await run_in_threadpool(preview, upload, finds_evidence=queue.finds_evidence)))

    @routes.post("/sheets")
    async def upload(
        client: Request, form: Annotated[TableForm, Query()], visitor: Annotated[Visitor, visiting]
    ) -> Response:
        given, author = _upload(form, await client.body()), visitor.name and visitor.author
        rows = await run_in_threadpool(read_sheet, given)
        if not queue.finds_evidence and (problem := lacks_evidence(form.name, rows)):
            raise InputError(problem)
        once = _key_of(form.key, form.model_dump(), hashlib.sha256(given.file).hexdigest())
        return AsciiJson({"id": await run_in_threadpool(store.add_sheet, given, rows, author, once)}, 202)

    return routes


def _upload(form: TableForm, file: bytes) -> Upload:
    columns = {name: column for name in COLUMNS if (column := getattr(form, name)) is not None}
    return Upload(form.name, file, columns, form.encoding or None, form.worksheet or None)


def _key_of(sent: str | None, *work: object) -> str | None:
    """What a reviewer has altered between two tries is other work."""
    return sent and digest(sent, *work)


def _scan(queue: CheckQueue, store: Store, body: PastedSpeech, author: str, key: str | None, caller: Caller) -> Keep:
    origin, content = origin_in(body), content_of(body.speech)
    require_within_limits(evidence := documents_in(body.sources))
    name = body.speech.name.strip() or content.title or content.segments[0].as_evidence[:60]
    speech, rows = read_speech(name, content, origin, evidence, lambda sentences: queue.spot(sentences, caller))
    return lambda: {"sheet": store.add_speech(speech, rows, author, _key_of(key, body.model_dump()))}


def _sound(answer: Answer) -> Answer:
    if error := answer[1]["error"]:
        raise InputError(error)
    return answer
