"""Who may listen where, and with which token."""

import ipaddress
import os
import re

from claimline.errors import InputError

TOKEN_VARIABLE = "CLAIMLINE_TOKEN"

_TOKEN = re.compile(r"[!-~]{16,}")
_RECIPE = "python -c 'import secrets; print(secrets.token_urlsafe())'"


def is_loopback(host: str) -> bool:
    """Never by a look-up, since anyone can point a name at 127.0.0.1."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def token_for(host: str) -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not is_loopback(host):
        raise InputError(
            f"Other machines could reach --host {host}, so it needs a token. "
            f"Set {TOKEN_VARIABLE} to one from: {_RECIPE}"
        )
    if token and not _TOKEN.fullmatch(token):
        raise InputError(
            f"{TOKEN_VARIABLE} must be 16 or more ASCII characters with no space. Make one with: {_RECIPE}"
        )
    return token or None
