"""Where a link may lead."""

import errno
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

from yarl import URL

from claimline.documents.content import Unreadable
from claimline.search.live.settings import LiveSettings, Network

_NAT64 = IPv6Network("64:ff9b::/96")
_LONGEST_LINK = 4_000


def web_address(link: str, base: URL | None = None) -> URL:
    try:
        url = base.join(URL(link)) if base else URL(link)
        sound = url.scheme in ("http", "https") and url.host and url.port and len(link) <= _LONGEST_LINK
    except ValueError:
        sound = False
    if not sound:
        raise Unreadable("it does not lead to a web address")
    return url.with_fragment(None)


def site_is_allowed(url: URL, settings: LiveSettings) -> bool:
    """A site includes its subdomains, and a denial outweighs a permission."""
    hosts = [f".{host}".rstrip(".") for host in (url.host, url.raw_host)]

    def among(sites: Sequence[str]) -> bool:
        return any(host.endswith(f".{site}") for host in hosts for site in sites)

    return not among(settings.denied_sites) and (among(settings.allowed_sites) or not settings.allowed_sites)


def guarded_socket(allowed: Sequence[Network], target: tuple[Any, ...]) -> socket.socket:
    """Made for the very address that is about to be dialled, so neither a name's spelling nor its DNS gets past."""
    family, kind, protocol, _, place = target
    address = _unwrapped(ip_address(place[0]))
    internal = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
    if (internal or not address.is_global) and not any(address in network for network in allowed):
        raise OSError(errno.EACCES, f"{address} is a private address, which needs --allow-private")
    return socket.socket(family, kind, protocol)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address may stand for an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
