import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from claimline.errors import InputError

Network = IPv4Network | IPv6Network

DEFAULT_URLS = {
    "gdelt": "https://api.gdeltproject.org/api/v2/doc/doc",
    "google-news": "https://news.google.com/rss/search",
    "rss": None,
    "searxng": None,
}
QUERY_MARK = "{query}"


@dataclass(frozen=True)
class Limits:
    seconds_a_search: float = 180
    """With its retries."""
    seconds_an_article: float = 30
    """With its robots.txt, redirects and retries."""
    bytes_an_answer: int = 5 << 20
    """Once unpacked."""
    redirects: int = 5
    attempts_a_search: int = 8
    attempts_an_article: int = 3
    seconds_to_retry: float = 6
    """When a busy server does not say. It doubles at each attempt."""
    most_seconds_to_retry: float = 30


@dataclass(frozen=True)
class LiveSettings:
    service: str
    url: str
    allowed_sites: tuple[str, ...] = ()
    denied_sites: tuple[str, ...] = ()
    private_networks: tuple[Network, ...] = ()
    limits: Limits = Limits()

    @classmethod
    def parse(
        cls, service: str, url: str | None, allowed: Sequence[str], denied: Sequence[str], private: Sequence[str]
    ) -> "LiveSettings":
        sites = tuple(map(_site, allowed)), tuple(map(_site, denied))
        return cls(service, _service_url(service, url), *sites, tuple(map(_network, private)))


def _service_url(service: str, given: str | None) -> str:
    """The address may hold a key, so no message repeats it."""
    url = given or DEFAULT_URLS[service]
    example = f"https://example.org/search{f'?q={QUERY_MARK}' if service == 'rss' else ''}"
    if url is None:
        raise InputError(f"--search {service} needs its address. Add --search-url, such as {example}.")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise InputError(f"--search-url must be a web address, such as {example}.")
    if (service == "rss") != (QUERY_MARK in url) or QUERY_MARK in parts.netloc:
        raise InputError(
            f"With --search rss, and only then, the path or query of --search-url holds {QUERY_MARK} where the words "
            f"go. For --search {service}, give one such as {example}."
        )
    return url


def _site(given: str) -> str:
    name = given.strip().lower().removeprefix("https://").removeprefix("http://").removeprefix("*.").strip("./")
    if not re.fullmatch(r"[\w-]{1,63}(?:\.[\w-]{1,63})*", name):
        raise InputError(f"{given!r} is not the name of a site. Give one name to each option, such as example.org.")
    return name


def _network(given: str) -> Network:
    try:
        return ip_network(given, strict=False)
    except ValueError:
        raise InputError(f"--allow-private takes an address or a range such as 10.1.0.0/16, not {given!r}.") from None
