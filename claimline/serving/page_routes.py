"""What the review page calls. These routes change with the page, and are no part of the public API."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Path, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from claimline.errors import InputError
from claimline.reviews.sheets import read_sheet, reviewed_sheet
from claimline.reviews.store import Store
from claimline.serving.checker import Checker
from claimline.serving.refusals import MAX_REQUEST_BYTES, AsciiJson
from claimline.serving.views import detail, summary
from claimline.text.tables import SUFFIXES

_LARGEST_ID = 2**63 - 1
Id = Annotated[int, Path(ge=1, le=_LARGEST_ID)]


def page_routes(checker: Checker, store: Store) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False)

    @routes.get("/state")
    def state() -> Response:
        fixed = {"finds_evidence": checker.finds_evidence, "formats": SUFFIXES, "largest_file": MAX_REQUEST_BYTES}
        return AsciiJson(fixed | {"model": checker.model, "sheets": list(map(asdict, store.sheets()))})

    @routes.post("/sheets")
    async def upload(request: Request, name: Annotated[str, Query(max_length=255)]) -> Response:
        file = await request.body()
        requests = await run_in_threadpool(read_sheet, name, file)
        if not checker.finds_evidence and not any(each.documents or each.error for each in requests):
            raise InputError(
                f"{name} has no evidence, so every claim would be unverified. Add a column named evidence, or start "
                "`claimline serve` with --corpus DIR to search your documents, or with --live to search the news."
            )
        return AsciiJson({"id": await run_in_threadpool(store.add_sheet, name, file, requests)}, 202)

    @routes.get("/sheets/{sheet}/claims")
    def claims(sheet: Id, after: Annotated[int, Query(ge=0, le=_LARGEST_ID)] = 0) -> Response:
        return AsciiJson(list(map(summary, store.claims(sheet, after=after))))

    @routes.get("/sheets/{sheet}/file")
    def download(sheet: Id, suffix: str) -> Response:
        found = store.sheet(sheet)
        file, name = reviewed_sheet(store, found, suffix), f"{PurePath(found.name).stem}-reviewed{suffix}"
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
        return Response(file, headers=headers, media_type="application/octet-stream")

    @routes.delete("/sheets/{sheet}", status_code=204)
    def delete(sheet: Id) -> None:
        store.delete(store.sheet(sheet))

    @routes.get("/claims/{claim}")
    def show(claim: Id) -> Response:
        return AsciiJson(detail(store.claim(claim)))

    @routes.put("/claims/{claim}/review")
    def review(claim: Id, rating: Annotated[str, Body(embed=True)]) -> Response:
        return AsciiJson(summary(store.review(claim, rating)))

    @routes.delete("/claims/{claim}/review")
    def take_back(claim: Id) -> Response:
        return AsciiJson(summary(store.review(claim, None)))

    return routes
