"""Every failure as {"error": "cause and remedy"}."""

import json
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from claimline.errors import ClaimlineError, InputError
from claimline.serving.admission import BusyError
from claimline.serving.reviews.store import MissingError

MAX_REQUEST_BYTES = 32 << 20
TOO_LARGE = (
    f"The request is larger than the limit of {MAX_REQUEST_BYTES >> 20} MiB. "
    "Split the file, or use `claimline check --input`."
)
CLIENT_LEFT = 499
"""As nginx counts it. Nobody gets that answer."""

_LONGEST_NAME = 100


class AsciiJson(JSONResponse):
    """A refused row may hold half a character, which has an escape in JSON but no form in UTF-8."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, allow_nan=False).encode()


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> AsciiJson:
    return AsciiJson({"error": message}, status, headers)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(ClaimlineError)
    async def foreseen(_: Request, error: ClaimlineError) -> AsciiJson:
        status = 404 if isinstance(error, MissingError) else 422 if isinstance(error, InputError) else 503
        return refusal(status, str(error))

    @app.exception_handler(BusyError)
    async def busy(_: Request, error: BusyError) -> AsciiJson:
        return refusal(429, str(error), {"Retry-After": str(error.seconds)})

    @app.exception_handler(ClientDisconnect)
    async def left(_: Request, error: ClientDisconnect) -> AsciiJson:
        return refusal(CLIENT_LEFT, "The client closed the connection.")

    @app.exception_handler(OSError)
    async def disk(_: Request, error: OSError) -> AsciiJson:
        return refusal(503, f"The server cannot use its files ({error}). Check their permissions and the free space.")

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> AsciiJson:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
            return refusal(422, "The body must be one JSON object, sent with Content-Type: application/json.")
        name = str(first["loc"][1])[:_LONGEST_NAME]
        return refusal(422, f"{name}: {first['msg']}. /openapi.json describes the request.")

    @app.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> AsciiJson:
        complete = {413: TOO_LARGE, 429: error.detail}
        message = complete.get(error.status_code, f"{error.detail}. /openapi.json describes the routes.")
        return refusal(error.status_code, message, error.headers)

    @app.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> AsciiJson:
        return refusal(500, "The server failed. Its log has the cause.")
