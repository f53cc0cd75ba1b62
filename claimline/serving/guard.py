"""What every request passes before its body is read."""

import secrets
from time import monotonic
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimline.errors import ClaimlineError
from claimline.serving import metrics
from claimline.serving.access import TOKEN_VARIABLE, bearer_token, is_loopback
from claimline.serving.bodies import HeldBodies
from claimline.serving.refusals import MAX_REQUEST_BYTES, TOO_LARGE, refusal
from claimline.serving.reviews.tokens import Tokens

_OPEN_PATHS = ("/", "/health", "/openapi.json")
_OF_A_PROXY = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, tokens: Tokens | None = None) -> None:
        """`token` is the shared one, and `tokens` are the reviewers' own."""
        self._app, self._token, self._tokens = HeldBodies(app), token, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = monotonic()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                _count(scope, message["status"], monotonic() - started)
            await send(message)

        try:
            refused = self._refusal(scope) if scope["type"] == "http" else None
        except ClaimlineError:
            refused = refusal(503, "The reviewers' tokens cannot be read. `claimline token list` gives the cause.")
        await (refused or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        needs_token = self._token is not None or bool(self._tokens and self._tokens.needed)
        # A site that points its own name at this machine is same-origin to the browser. Only its name gives it away.
        if not needs_token and not is_loopback(_host_name(headers.get("host", ""))):
            return refusal(403, f"Call this server as localhost or 127.0.0.1. For another name, set {TOKEN_VARIABLE}.")
        if not needs_token and _is_hidden_by_a_proxy(scope, headers):
            return refusal(403, f"A proxy must pass on the caller's Host header, or set {TOKEN_VARIABLE}.")
        followed_link = scope["method"] == "GET" and path == "/"
        if _is_from_another_site(headers) and not followed_link:
            return refusal(403, "Another site's page cannot call this server. Use the review page, or a program.")
        if needs_token and not (path in _OPEN_PATHS or path.startswith("/assets/") or self._has_token(headers)):
            message = f"Send the header Authorization: Bearer TOKEN, with your token or the server's {TOKEN_VARIABLE}."
            return refusal(401, message, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return refusal(413, TOO_LARGE)
        return None

    def _has_token(self, headers: Headers) -> bool:
        given = bearer_token(headers)
        is_shared = self._token is not None and secrets.compare_digest(given.encode(), self._token.encode())
        return is_shared or bool(self._tokens and self._tokens.holder_of(given))


def _count(scope: Scope, status: int, seconds: float) -> None:
    """By the route's pattern, since the path is the caller's text."""
    route = getattr(scope.get("route"), "path", "none")
    metrics.REQUESTS.labels(route, status).inc()
    metrics.REQUEST_SECONDS.labels(route).observe(seconds)


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_hidden_by_a_proxy(scope: Scope, headers: Headers) -> bool:
    """One that puts this server's address in Host makes every caller seem local. Plain nginx shows by HTTP/1.0."""
    relayed = scope["http_version"] == "1.0" or any(name in headers for name in _OF_A_PROXY)
    _, port = scope.get("server") or (None, None)
    return relayed and headers.get("host", "").endswith(f":{port}")


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to loopback and HTTPS, and elsewhere Origin. Other programs send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
