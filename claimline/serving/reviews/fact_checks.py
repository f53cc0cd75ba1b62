"""A workspace's reviews, as earlier fact-checks."""

from dataclasses import dataclass
from pathlib import Path

from claimline.search.earlier.sources import FactCheck
from claimline.serving.reviews.claims import ERROR, LIVE
from claimline.serving.reviews.database import transaction

_REVIEWED = f"from claims where rating is not null and checked is not null and verdict != '{ERROR}' and {LIVE}"


@dataclass(frozen=True)
class Reviews:
    """Only what a person has rated. `path` is the store's file."""

    path: Path

    def stamp(self) -> str | None:
        with transaction(self.path) as database:
            count, *rest = database.execute(f"select count(*), max(reviewed), total(revision) {_REVIEWED}").fetchone()
        return str([count, *rest]) if count else None

    def read(self) -> list[FactCheck]:
        """The latest first. Of a sheet that was uploaded again, each review counts once."""
        with transaction(self.path) as database:
            rows = database.execute(
                f"select min(id), text, rating, reviewed {_REVIEWED} group by fingerprint, rating, reviewed "
                "order by reviewed desc"
            )
            return [
                FactCheck(fact_check_id(at), text, rating=rating, date=time[:10]) for at, text, rating, time in rows
            ]


def fact_check_id(claim: int) -> str:
    return f"review-{claim}"
