"""A workspace's reviews, as earlier fact-checks."""

from dataclasses import dataclass
from pathlib import Path

from claimline.search.earlier.sources import FactCheck
from claimline.serving.reviews.database import transaction

_REVIEWED = "from claims where reviewed is not null"


@dataclass(frozen=True)
class Reviews:
    """Only what a person has rated. `path` is the store's file."""

    path: Path

    def stamp(self) -> str | None:
        with transaction(self.path) as database:
            count, latest = database.execute(f"select count(*), max(reviewed) {_REVIEWED}").fetchone()
        return f"{count} {latest}" if count else None

    def read(self) -> list[FactCheck]:
        """The latest first."""
        with transaction(self.path) as database:
            rows = database.execute(
                f"select id, json_extract(result, '$.claim'), rating, reviewed {_REVIEWED} order by reviewed desc"
            )
            return [FactCheck(f"review-{at}", claim, rating=rating, date=time[:10]) for at, claim, rating, time in rows]
