"""Every change is a step, with its author and time. None replaces a value that its author has not seen."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from typing import Any

from claimline.errors import InputError
from claimline.serving.reviews.claims import WORK, MissingError, insert, load, save_work, work_of
from claimline.serving.reviews.records import ANSWERS, Step, now

_STEP = "select id, author, time, kind, field, after from steps"


class ConflictError(InputError):
    """Somebody has changed the value meanwhile."""


@dataclass(frozen=True)
class Change:
    """Values are those of a field of `Work`, as JSON holds them. A review needs only its `rating` and `check`."""

    claim: int
    field: str
    value: Any
    was: Any
    """The value that the author means to replace."""
    author: str
    key: str | None = None
    """Sent again after a lost answer, a change with the same key is made once."""
    dissent: bool = False


def change(database: sqlite3.Connection, wanted: Change) -> int:
    """Returns the step."""
    if done := step_with(database, wanted.key):
        return done
    checked = load(database, wanted.claim)
    if checked.result["error"] and wanted.field == "review" and wanted.value:
        raise InputError("This row could not be checked, so it cannot be rated. Correct it and upload it again.")
    value = _as_review(database, wanted) if wanted.field == "review" and wanted.value else wanted.value
    if not wanted.dissent and asdict(checked.work)[wanted.field] != wanted.was:
        raise ConflictError(f"{_last_author(database, wanted.claim, wanted.field)} has changed this meanwhile.")
    kind = "dissent" if wanted.dissent else "change"
    return take_step(database, wanted.claim, wanted.field, value, kind=kind, author=wanted.author, key=wanted.key)


def undo(database: sqlite3.Connection, step: int, author: str) -> int:
    """Returns the claim. A step is undone once, however often that is asked."""
    statement = "select claim, field, before, after from steps where id = ? and author = ? and kind = 'change'"
    if not (row := database.execute(statement, [step, author]).fetchone()):
        raise MissingError(f"{author} has made no such change. You can undo only your own.")
    (claim, field, before, after), key = row, f"undo {step}"
    if not step_with(database, key):
        if asdict(load(database, claim).work)[field] != json.loads(after):
            raise ConflictError(
                f"Nothing is undone, because {_last_author(database, claim, field)} has changed it since."
            )
        take_step(database, claim, field, json.loads(before), kind="undo", author=author, key=key)
    return claim


def take_step(
    database: sqlite3.Connection, claim: int, field: str, value: Any, *, kind: str, author: str | None, **more: Any
) -> int:
    """`more` may give the step's `key` or `time`."""
    before = asdict(work_of(database, claim))
    after = WORK.validate_python(before | {field: value})
    values = {"field": field, "before": json.dumps(before[field]), "after": json.dumps(asdict(after)[field])}
    step = insert(database, "steps", claim=claim, kind=kind, author=author, **{"time": now()} | values | more)
    save_work(database, claim, WORK.validate_python(before) if kind == "dissent" else after)
    return step


def mark_sheet(database: sqlite3.Connection, sheet: int, kind: str, author: str | None, key: str | None = None) -> None:
    # Only the latest step keeps its key, so that a deleted sheet can be uploaded anew.
    database.execute("update steps set key = null where sheet = ?", [sheet])
    insert(database, "steps", sheet=sheet, kind=kind, author=author, time=now(), key=key)
    database.execute("update sheets set deleted = ? where id = ?", [kind == "delete", sheet])


def step_with(database: sqlite3.Connection, key: str | None) -> int | None:
    row = database.execute("select id from steps where key = ?", [key]).fetchone()
    return row and row[0]


def sheet_with(database: sqlite3.Connection, key: str | None) -> int | None:
    row = database.execute("select sheet from steps where key = ?", [key]).fetchone()
    return row and row[0]


def history(database: sqlite3.Connection, claim: int) -> list[Step]:
    return [_step(*row) for row in database.execute(f"{_STEP} where claim = ? order by id", [claim])]


def last_of_sheet(database: sqlite3.Connection, sheet: int) -> Step | None:
    row = database.execute(f"{_STEP} where sheet = ? order by id desc limit 1", [sheet]).fetchone()
    return row and _step(*row)


def _as_review(database: sqlite3.Connection, wanted: Change) -> dict[str, Any]:
    rating, check = wanted.value["rating"], wanted.value["check"]
    if rating not in ANSWERS:
        raise InputError(f'The rating "{rating}" is not one of {", ".join(ANSWERS)}.')
    if not database.execute("select 1 from checks where id = ? and claim = ?", [check, wanted.claim]).fetchone():
        raise InputError("The rating is of another claim's check. Reload the page.")
    return {"rating": rating, "check": check, "reviewer": wanted.author, "time": now()}


def _last_author(database: sqlite3.Connection, claim: int, field: str) -> str:
    authors = [step.author for step in history(database, claim) if step.field == field and step.kind != "dissent"]
    return (authors and authors[-1]) or "somebody"


def _step(number: int, author: str | None, time: str, kind: Any, field: str | None, after: str | None) -> Step:
    return Step(number, author, time, kind, field, json.loads(after or "null"))
