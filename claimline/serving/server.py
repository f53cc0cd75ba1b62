"""The socket, and the HTTP server on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

from claimline.errors import InputError

_MAX_CONNECTIONS = 256


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (")[0]
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Name another --port or --host.") from None
    # Connections inherit it. Without it, each answer's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        # An access log would hold whatever a caller puts in an address, such as a token.
        access_log=False,
        log_level="warning",
        server_header=False,
        lifespan="off",
        ws="none",
        limit_concurrency=_MAX_CONNECTIONS,
        # Longer than clients keep an idle connection, so that none is closed just as it is used.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=60,
    )
    return uvicorn.Server(config)
