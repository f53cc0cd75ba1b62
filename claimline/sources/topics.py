import re
from collections.abc import Iterable, Mapping

# LIAR's subjects are PolitiFact's tags as they were in 2016. XClaimCheck uses their later names.
_RENAMED = {"candidates-biography": "candidate-biography", "gays-and-lesbians": "lgbtq"}


def topics_of(subjects: Iterable[str], domains: Mapping[str, list[str]]) -> list[str]:
    slugs = {_RENAMED.get(slug, slug) for slug in map(_slug, subjects)}
    return sorted({topic for topics in domains.values() for topic in topics if _slug(topic) in slugs})


def domains_of(topics: Iterable[str], domains: Mapping[str, list[str]]) -> list[str]:
    own = set(topics)
    return [name for name, members in domains.items() if own.intersection(members)]


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.casefold()))
