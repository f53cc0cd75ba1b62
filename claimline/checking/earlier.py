"""A result's earlier fact-checks. They are added after the verdict, which so never depends on them."""

from typing import cast

from claimline.checking.results import Earlier, Result
from claimline.search.earlier.archive import Archive


def earlier_than(claim: str, archive: Archive) -> list[Earlier]:
    return [cast(Earlier, check._asdict() | {"same": same}) for check, same in archive.nearest(claim)]


def with_earlier(result: Result, archive: Archive) -> Result:
    if result["error"] or not result["claim"]:
        return result
    return {**result, "earlier": earlier_than(result["claim"], archive)}
