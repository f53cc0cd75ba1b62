"""The public routes."""

import asyncio
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer
from prometheus_client.exposition import choose_encoder
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse

from claimline.checking.results import Result
from claimline.checking.scanning.claims import Listed, ScanResult
from claimline.serving import metrics
from claimline.serving.access import TOKEN_VARIABLE
from claimline.serving.bodies import BoundedRoute
from claimline.serving.check_queue import CheckQueue
from claimline.serving.refusals import AsciiJson
from claimline.serving.reviews.claim_review import MEDIA_TYPE, json_ld
from claimline.serving.reviews.store import Store
from claimline.serving.scanning import scan_document
from claimline.serving.schemas import Claim, Health, Refusal, ScannedDocument, described
from claimline.text.requests import single_request

Output = TypeVar("Output")

# For the description only: the guard checks the token.
_TOKEN = HTTPBearer(
    auto_error=False, description=f"A reviewer's token, or the server's {TOKEN_VARIABLE}, if it has any."
)
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "The request is refused."},
    "503": {"model": Refusal, "description": "Something that the server needs is out of order."},
}
_RETRY_AFTER = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
_QUEUED_REFUSALS = _REFUSALS | {
    429: {"model": Refusal, "description": "Too many requests wait.", "headers": {"Retry-After": _RETRY_AFTER}}
}


async def while_connected(client: Request, work: Future[Output]) -> Output:
    """The work's result. It is cancelled if the client leaves first. The request's body must have been read."""

    async def leaving() -> None:
        while (await client.receive())["type"] != "http.disconnect":
            pass

    result, left = asyncio.wrap_future(work), asyncio.ensure_future(leaving())
    either: list[asyncio.Future[Any]] = [result, left]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise ClientDisconnect
        return result.result()
    finally:
        for each in (work, result, left):
            each.cancel()


def public_routes(queue: CheckQueue, store: Store) -> APIRouter:
    routes = APIRouter(route_class=BoundedRoute, generate_unique_id_function=lambda route: route.name)
    guarded: dict[str, Any] = {"dependencies": [Depends(_TOKEN)]}

    @routes.get("/health")
    async def health() -> Health:
        """Answers at once, however many checks are waiting, and names the model in use."""
        return Health(status="ok", model=queue.model)

    @routes.get("/metrics", include_in_schema=False)
    def prometheus(client: Request) -> Response:
        encode, media_type = choose_encoder(client.headers.get("accept", ""))
        return Response(encode(metrics.REGISTRY), media_type=media_type)

    @routes.post("/v1/check", response_model=described(Result), responses=_QUEUED_REFUSALS, **guarded)
    async def check(body: Claim, client: Request) -> Response:
        """Check a claim with the champion. With `keep`, the header `Location` is its place on the review page."""
        request = await run_in_threadpool(single_request, body.claim, body.evidence, body.date)
        request, result = await while_connected(client, queue.check(replace(request, id=body.id)))
        if not body.keep:
            return AsciiJson(result)
        given_id = body.id if "id" in body.model_fields_set else ""
        kept = await run_in_threadpool(store.add_single, replace(request, id=given_id), result)
        # Relative to this route, since a proxy may serve the page under a path that the server is not told.
        return AsciiJson(result, headers={"Location": f"../#sheet={kept.sheet}&claim={kept.id}"})

    scanned = described(list[ScanResult]) | described(list[Listed])

    @routes.post("/v1/scan", response_model=scanned, responses=_QUEUED_REFUSALS, **guarded)
    async def scan(body: ScannedDocument, client: Request) -> Response:
        """Find the claims in a document and check each. The answer lists them in the document's order."""
        return AsciiJson(await while_connected(client, queue.submit_long(partial(scan_document, queue, body))))

    exported = _REFUSALS | {200: {"content": {MEDIA_TYPE: {"schema": {"type": "object"}}}}}

    @routes.get("/v1/claimreview", response_class=Response, responses=exported, **guarded)
    def claimreview(
        sheet: Annotated[int | None, Query(description="Only the sheet of this number.")] = None,
        reviewed: Annotated[bool, Query(description="Only what a person reviewed.")] = False,
        author: Annotated[
            str | None, Query(max_length=500, description="The organisation that publishes the reviews.")
        ] = None,
    ) -> Response:
        """The stored claims as schema.org ClaimReview. A verdict that no person reviewed is marked as automatic."""
        claims = store.claims(None if sheet is None else store.sheet(sheet).id)
        return StreamingResponse(json_ld(claims, reviewed_only=reviewed, author=author), media_type=MEDIA_TYPE)

    return routes
