"""A model is trained once on each domain, for the cross-domain table, and once on all of them, to be served."""

import re

import pandas as pd

from claimline.system.digests import digest

ALL_DOMAINS = "all"


def domains_in(claims: pd.DataFrame) -> list[str]:
    return sorted({domain for domains in claims["domains"] for domain in domains})


def in_domain(claims: pd.DataFrame, domain: str) -> pd.Series:
    return claims["domains"].map(lambda domains: domain == ALL_DOMAINS or domain in domains).astype(bool)


def in_view(claims: pd.DataFrame, domain: str) -> pd.Series:
    """What a domain's model learns from or is scored on. A guessed topic may be wrong, so it is in no cell."""
    sure = claims["topics_from"] != "classifier"
    return (domain == ALL_DOMAINS) | (sure & (in_domain(claims, domain) | (claims["split"] == "test")))


def folder_of(domain: str) -> str:
    """A name that is safe and distinct on any file system."""
    if domain == ALL_DOMAINS:
        return domain
    return "-".join([*re.findall(r"[a-z0-9]+", domain.lower())[:5], digest(domain)[:6]])
