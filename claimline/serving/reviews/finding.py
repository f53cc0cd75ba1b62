"""Search and filters over the checked claims of a sheet."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from claimline.serving.reviews.claims import ERROR, searchable

State = Literal["waiting", "unrated", "corrections", "reviewed", "errors", "all"]

PAGE = 50
LARGEST_ID = 2**63 - 1

_UNRATED = f"verdict != '{ERROR}' and (rating is null or revision > :since)"
_STATES: dict[State, str] = {
    "waiting": f"flagged and {_UNRATED}",
    "unrated": _UNRATED,
    "corrections": "(correction = 'automatic' or (correction is not null and revision > :since))",
    "reviewed": "rating is not null",
    "errors": f"verdict = '{ERROR}'",
    "all": "1",
}
_ENTRY = "select id, label, substr(text, 1, 160), verdict, flagged, rating, reviewer from claims"


@dataclass(frozen=True)
class Filter:
    state: State = "all"
    verdict: str = ""
    """A person's, or else the model's."""
    reviewer: str = ""
    words: str = ""
    """All must stand in the claim, its id, its speaker, the user's columns, the note or the approved correction."""
    since: int = LARGEST_ID
    """What has been done since this step stays in its list, so that a reviewer can go back to it."""


class Entry(NamedTuple):
    id: int
    label: str
    claim: str
    verdict: str
    flagged: bool
    rating: str | None
    reviewer: str | None


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    page: int
    total: int
    counts: dict[State, int]
    """Of each state, under the rest of the filter."""
    reviewers: list[str]


def listing(database: sqlite3.Connection, sheet: int, wanted: Filter, page: int, around: int = 0) -> Listing:
    """A page, counted from 0, or the one that has the claim `around`."""
    where, values = _where(sheet, wanted)
    total, before, found = database.execute(
        f"select count(*), total(id < :around), max(id = :around) from claims {where} and {_STATES[wanted.state]}",
        values | {"around": around},
    ).fetchone()
    page = int(before) // PAGE if found else min(page, max(total - 1, 0) // PAGE)
    statement = f"{_ENTRY} {where} and {_STATES[wanted.state]} order by id limit {PAGE} offset {page * PAGE}"
    entries = list(map(Entry._make, database.execute(statement, values)))
    statement = f"select {', '.join(f'total({each})' for each in _STATES.values())} from claims {where}"
    counts = database.execute(statement, values | {"since": LARGEST_ID}).fetchone()
    statement = "select distinct reviewer from claims where sheet = ? and reviewer is not null order by reviewer"
    reviewers = [name for (name,) in database.execute(statement, [sheet])]
    return Listing(entries, page, total, dict(zip(_STATES, map(int, counts), strict=True)), reviewers)


def entries(database: sqlite3.Connection, sheet: int) -> list[Entry]:
    """All, and those that are not yet checked too."""
    return list(map(Entry._make, database.execute(f"{_ENTRY} where sheet = ? order by id", [sheet])))


def beside(
    database: sqlite3.Connection, sheet: int, wanted: Filter, claim: int, taken: Collection[int], *, back: bool
) -> int | None:
    """The claim after this one, or before it. The `taken` are passed over at the start, and in a list of work to do."""
    where, values = _where(sheet, wanted)
    is_given = not claim or wanted.state in ("waiting", "unrated")
    free = f"(rating is not null or {_none_of(taken)})" if is_given else "1"
    nearest = "id < :claim order by id desc" if back else "id > :claim order by id"
    statement = f"select id from claims {where} and {_STATES[wanted.state]} and {free} and {nearest} limit 1"
    found = database.execute(statement, values | {"claim": claim or LARGEST_ID * back}).fetchone()
    return found and found[0]


def next_to_do(
    database: sqlite3.Connection, sheet: int, wanted: Filter, after: int, taken: Collection[int]
) -> int | None:
    """The next that is still to be done, or else the first such. A list of reviews or errors is gone through once."""
    where, values = _where(sheet, wanted)
    state = _STATES["unrated" if wanted.state == "all" else wanted.state]
    statement = f"select min(id) from claims {where} and {state} and {_none_of([after, *taken])} and id > :after"
    for start in [after] if wanted.state in ("reviewed", "errors") else [after, 0]:
        if found := database.execute(statement, values | {"after": start, "since": LARGEST_ID}).fetchone()[0]:
            return found
    return None


def _none_of(claims: Collection[int]) -> str:
    return f"id not in ({', '.join(f'{claim:d}' for claim in claims)})"


def _where(sheet: int, wanted: Filter) -> tuple[str, dict[str, Any]]:
    words = {f"word{at}": word for at, word in enumerate(searchable(wanted.words).split())}
    chosen = {name: value for name in ("verdict", "reviewer") if (value := getattr(wanted, name))}
    conditions = [*(f"{name} = :{name}" for name in chosen), *(f"instr(words, :{name})" for name in words)]
    where = " and ".join(["where sheet = :sheet and checked is not null", *conditions])
    return where, {"sheet": sheet, "since": wanted.since, **chosen, **words}
