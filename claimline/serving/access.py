"""Who may listen where, and with which token."""

import ipaddress
import os
import re
import secrets
from collections.abc import Mapping

from claimline.errors import InputError
from claimline.serving.reviews.tokens import Tokens

TOKEN_VARIABLE = "CLAIMLINE_TOKEN"

_TOKEN = re.compile(r"[!-~]{16,}")
_RECIPE = "python -c 'import secrets; print(secrets.token_urlsafe())'"


def is_loopback(host: str) -> bool:
    """Never by a look-up, since anyone can point a name at 127.0.0.1."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def token_for(host: str, tokens: Tokens | None = None) -> str | None:
    """The shared token. Where each reviewer has one, it may be one that nobody knows, which keeps the server shut."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not is_loopback(host):
        if tokens and tokens.made():
            return secrets.token_urlsafe()
        raise InputError(
            f"Other machines could reach --host {host}, so it needs a token. Give each reviewer one with "
            f"`claimline token add NAME`, or share one. Set {TOKEN_VARIABLE} to one from: {_RECIPE}"
        )
    if token and not _TOKEN.fullmatch(token):
        raise InputError(
            f"{TOKEN_VARIABLE} must be 16 or more ASCII characters with no space. Make one with: {_RECIPE}"
        )
    return token or None


def bearer_token(headers: Mapping[str, str]) -> str:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return given.strip() if scheme.lower() == "bearer" else ""
