import mimetypes
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from claimline.serving.api import public_routes
from claimline.serving.check_queue import CheckQueue
from claimline.serving.guard import Guard
from claimline.serving.intake_routes import intake_routes
from claimline.serving.library import Library
from claimline.serving.page_routes import page_routes
from claimline.serving.refusals import MAX_REQUEST_BYTES, explain_failures
from claimline.serving.reviews.store import Store
from claimline.serving.reviews.tokens import Tokens
from claimline.serving.visitors import Visitors

_PAGE = Path(__file__).with_name("page")

# Windows may call a script plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")


def create_app(queue: CheckQueue, store: Store, token: str | None, library: Library | None = None) -> ASGIApp:
    tokens = Tokens(store.workspace)
    app = FastAPI(
        title="Claimline",
        version="1",
        description=f"Rate a claim from its evidence. The largest request is {MAX_REQUEST_BYTES >> 20} MiB.",
        # The default is the host's root, which lacks the path that a proxy adds.
        servers=[{"url": "."}],
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_REQUEST_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    explain_failures(app)
    app.include_router(public_routes(queue, store))
    app.include_router(page_routes(queue, store, Visitors(tokens), library or Library()))
    app.include_router(intake_routes(queue, store, Visitors(tokens)))
    app.add_api_route("/", lambda: FileResponse(_PAGE / "index.html"), include_in_schema=False)
    app.mount("/assets", StaticFiles(directory=_PAGE))
    return Guard(app, token, tokens)
