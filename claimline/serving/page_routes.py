"""What the review page calls to show and change claims. These routes are no part of the public API."""

import logging
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query
from starlette.responses import Response

from claimline.documents import reader
from claimline.serving.bodies import BoundedRoute
from claimline.serving.check_queue import CheckQueue
from claimline.serving.library import Library
from claimline.serving.page_bodies import ChangeBody, Id, Number, Place
from claimline.serving.refusals import MAX_REQUEST_BYTES, AsciiJson
from claimline.serving.reviews.downloads import reviewed_sheet
from claimline.serving.reviews.finding import PAGE
from claimline.serving.reviews.preview import ENCODINGS
from claimline.serving.reviews.records import now
from claimline.serving.reviews.steps import Change, ConflictError
from claimline.serving.reviews.store import MissingError, Store
from claimline.serving.source_view import REACH, source_view
from claimline.serving.views import detail
from claimline.serving.visitors import OpenClaims, Visitor, Visitors
from claimline.tables.files import SUFFIXES

_FIXED = {
    "formats": SUFFIXES,
    "document_formats": reader.SUFFIXES,
    "encodings": ENCODINGS,
    "largest_request": MAX_REQUEST_BYTES,
}

_log = logging.getLogger(__name__)


def page_routes(queue: CheckQueue, store: Store, visitors: Visitors, library: Library) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False, route_class=BoundedRoute)
    open_claims, visiting = OpenClaims(), Depends(visitors)

    def shown(claim: int) -> dict[str, Any]:
        return detail(*store.with_history(claim))

    @routes.get("/state")
    def state(visitor: Annotated[Visitor, visiting], claim: Number = 0) -> Response:
        """`claim` is the one that the page has open."""
        open_claims.hold(visitor, claim)
        changing = {
            "model": queue.model,
            "finds_evidence": queue.finds_evidence,
            "token_of": visitor.name if visitor.has_token else None,
            "sheets": list(map(asdict, store.sheets())),
            "deleted": list(map(asdict, store.sheets(deleted=True))),
            "open": open_claims.of_others(visitor),
        }
        return AsciiJson(_FIXED | changing)

    @routes.post("/leaving", status_code=204)
    def leave(visitor: Annotated[Visitor, visiting]) -> None:
        open_claims.hold(visitor, None)

    @routes.get("/sheets/{sheet}/claims")
    def claims(sheet: Id, place: Annotated[Place, Query()]) -> Response:
        found = store.listing(sheet, place.filter, place.page, place.claim)
        return AsciiJson(vars(found) | {"entries": [each._asdict() for each in found.entries], "page_size": PAGE})

    @routes.get("/sheets/{sheet}/another")
    def another(sheet: Id, place: Annotated[Place, Query()], visitor: Annotated[Visitor, visiting]) -> Response:
        """One that is still to do is never one that a colleague has open."""
        if place.towards == "to-do":
            claim = open_claims.give(visitor, lambda taken: store.next_to_do(sheet, place.filter, place.claim, taken))
        else:
            back = place.towards == "previous"
            claim = open_claims.give(
                visitor, lambda taken: store.beside(sheet, place.filter, place.claim, taken, back=back)
            )
        return AsciiJson(shown(claim) if claim else None)

    @routes.get("/sheets/{sheet}/text")
    def text(sheet: Id) -> Response:
        if not (speech := store.speech_of(sheet)):
            raise MissingError(f"Sheet {sheet} is not a speech or an article.")
        entries = [each._asdict() for each in store.entries(sheet)]
        return AsciiJson({"paragraphs": speech.paragraphs(), "entries": entries, "left_out": speech.left_out})

    @routes.get("/sheets/{sheet}/file")
    def download(sheet: Id, suffix: str) -> Response:
        return Response(reviewed_sheet(store, store.sheet(sheet), suffix), media_type="application/octet-stream")

    @routes.delete("/sheets/{sheet}", status_code=204)
    def delete(sheet: Id, visitor: Annotated[Visitor, visiting]) -> None:
        store.delete(store.sheet(sheet), visitor.author)

    @routes.post("/deleted/{sheet}/restore", status_code=204)
    def restore(sheet: Id, visitor: Annotated[Visitor, visiting]) -> None:
        store.restore(sheet, visitor.author)

    @routes.delete("/deleted/{sheet}", status_code=204)
    def erase(sheet: Id, visitor: Annotated[Visitor, visiting]) -> None:
        """Its history goes with it, so only the log can say who did it."""
        author = visitor.author
        store.erase(sheet)
        _log.info("%s erased sheet %d at %s.", author, sheet, now())

    @routes.get("/claims/{claim}")
    def show(claim: Id, visitor: Annotated[Visitor, visiting]) -> Response:
        found = shown(claim)
        open_claims.hold(visitor, claim)
        return AsciiJson(found)

    @routes.get("/claims/{claim}/source")
    def source(claim: Id, name: str, passage: Number | None = None, times: Number = 1) -> Response:
        return AsciiJson(source_view(store.claim(claim), library, name, passage, times * REACH))

    @routes.post("/claims/{claim}/steps")
    def change(
        claim: Id, body: Annotated[ChangeBody, Body(discriminator="field")], visitor: Annotated[Visitor, visiting]
    ) -> Response:
        try:
            step = store.change(Change(claim, author=visitor.author, **body.model_dump()))
        except ConflictError as error:
            return AsciiJson({"error": str(error), "claim": shown(claim)}, 409)
        return AsciiJson({"step": step, "claim": shown(claim)})

    @routes.delete("/steps/{step}")
    def undo(step: Id, visitor: Annotated[Visitor, visiting]) -> Response:
        return AsciiJson(shown(store.undo(step, visitor.author)))

    return routes
