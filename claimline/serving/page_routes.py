"""What the review page calls. These routes change with the page, and are no part of the public API."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Path, Query, Request
from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from claimline.errors import InputError
from claimline.serving.check_queue import CheckQueue
from claimline.serving.refusals import MAX_REQUEST_BYTES, AsciiJson
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet, reviewed_sheet
from claimline.serving.reviews.store import Store
from claimline.serving.views import detail, summary
from claimline.tables.files import SUFFIXES

_LARGEST_ID = 2**63 - 1
Id = Annotated[int, Path(ge=1, le=_LARGEST_ID)]


class UploadForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=255)

    name: str
    claim: str = ""
    evidence: str = ""
    id: str = ""
    encoding: str = ""
    worksheet: str = ""


def page_routes(queue: CheckQueue, store: Store) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False)

    @routes.get("/state")
    def state() -> Response:
        fixed = {"finds_evidence": queue.finds_evidence, "formats": SUFFIXES, "largest_file": MAX_REQUEST_BYTES}
        return AsciiJson(fixed | {"model": queue.model, "sheets": list(map(asdict, store.sheets()))})

    @routes.post("/sheets")
    async def upload(request: Request, form: Annotated[UploadForm, Query()]) -> Response:
        columns = {name: column for name in ("claim", "evidence", "id") if (column := getattr(form, name))}
        given = Upload(form.name, await request.body(), columns, form.encoding or None, form.worksheet or None)
        requests = await run_in_threadpool(read_sheet, given)
        if not queue.finds_evidence and not any(each.documents for each in requests):
            raise InputError(
                f"{form.name} has no evidence, so every claim would be unverified. Name the column that holds it, or "
                "start `claimline serve` with --corpus DIR to search your documents, or --live to search the news."
            )
        return AsciiJson({"id": await run_in_threadpool(store.add_sheet, given, requests)}, 202)

    @routes.get("/sheets/{sheet}/claims")
    def claims(sheet: Id, after: Annotated[int, Query(ge=0, le=_LARGEST_ID)] = 0) -> Response:
        return AsciiJson(list(map(summary, store.claims(sheet, after=after))))

    @routes.get("/sheets/{sheet}/file")
    def download(sheet: Id, suffix: str) -> Response:
        return Response(reviewed_sheet(store, store.sheet(sheet), suffix), media_type="application/octet-stream")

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
