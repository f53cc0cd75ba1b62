import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache

from claimline.corpora.support.settings import TopicSettings
from claimline.errors import InputError

# LIAR's subjects are PolitiFact's tags as they were in 2016. XClaimCheck uses their later names.
_RENAMED = {"candidates-biography": "candidate-biography", "gays-and-lesbians": "lgbtq"}


def vocabulary(domains: Mapping[str, list[str]]) -> dict[str, str]:
    """XClaimCheck's topics and the user's own, by their plain spelling."""
    return {
        _slug(topic): topic
        for grouping in (domains, TopicSettings().domains)
        for each in grouping.values()
        for topic in each
    }


def topics_of(subjects: Iterable[str], known: Mapping[str, str]) -> list[str]:
    return sorted({known[slug] for slug in map(_slug, subjects) if slug in known})


def domains_of(topics: Iterable[str], domains: Mapping[str, list[str]]) -> list[str]:
    slugs = set(map(_slug, topics))
    return [name for name, members in domains.items() if slugs.intersection(map(_slug, members))]


def require_known_topics(subjects: Iterable[str], domains: Mapping[str, list[str]]) -> None:
    """A topic must be one of XClaimCheck's, or the subject of some claim."""
    known = {_slug(name): name for names in (subjects, *TopicSettings().domains.values()) for name in names}
    for topic in (topic for topics in domains.values() for topic in topics if _slug(topic) not in known):
        close = get_close_matches(_slug(topic), known, n=1)
        remedy = f"Did you mean {known[close[0]]}?" if close else "Correct it, or remove it."
        raise InputError(f'params.yaml: group_topics.domains names "{topic}", which no claim has as a topic. {remedy}')


@cache
def _slug(name: str) -> str:
    slug = "-".join(re.findall(r"\w+", name.casefold()))
    return _RENAMED.get(slug, slug)
