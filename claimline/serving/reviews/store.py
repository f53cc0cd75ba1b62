"""Sheets, their checked claims, and the reviews of those."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from claimline.checking.results import Result, completed
from claimline.errors import InputError
from claimline.labels import SOURCE_RATINGS, UNVERIFIED
from claimline.records import Document
from claimline.serving.reviews.database import transaction
from claimline.serving.reviews.records import Checked, Review, Sheet, Upload
from claimline.serving.reviews.training import TRAINING_FILE, set_aside, write_training_file
from claimline.text.requests import Request

DATABASE = Path("reviews/reviews.db")
SINGLE_CLAIMS = "Single claims"
ANSWERS = (*SOURCE_RATINGS, UNVERIFIED)

_CHECKED = "select id, sheet, checked, reviewed, rating, result, request from claims where checked is not null"
_ROWS_AT_ONCE = 100


class MissingError(InputError):
    """No such sheet or claim."""


class Store:
    """Any thread or process may use it. It makes no file until it has something to keep."""

    def __init__(self, workspace: Path) -> None:
        self.path = workspace / DATABASE
        self._training_file = workspace / TRAINING_FILE

    def add_sheet(self, upload: Upload, requests: Sequence[Request]) -> int:
        reading = json.dumps({"columns": upload.columns, "encoding": upload.encoding, "worksheet": upload.worksheet})
        with transaction(self.path, write=True) as database:
            statement = "insert into sheets (name, reading, file) values (?, ?, ?)"
            sheet = _insert(database, statement, upload.name, reading, upload.file)
            rows = ((sheet, json.dumps(asdict(request))) for request in requests)
            database.executemany("insert into claims (sheet, request) values (?, ?)", rows)
        return sheet

    def add_single(self, request: Request, result: Result) -> Checked:
        with transaction(self.path, write=True) as database:
            found = database.execute("select id from sheets where reading is null").fetchone()
            sheet = found[0] if found else _insert(database, "insert into sheets (name) values (?)", SINGLE_CLAIMS)
            statement = "insert into claims (sheet, checked, result, request) values (?, ?, ?, ?)"
            claim = _insert(database, statement, sheet, _now(), json.dumps(result), json.dumps(asdict(request)))
        return self.claim(claim)

    def sheets(self) -> list[Sheet]:
        """Newest first."""
        with transaction(self.path) as database:
            rows = database.execute(
                "select sheets.id, name, reading is not null, count(*), count(checked), count(reviewed) "
                "from sheets join claims on sheet = sheets.id group by sheets.id order by sheets.id desc"
            )
            return [Sheet(number, name, bool(uploaded), *counts) for number, name, uploaded, *counts in rows]

    def sheet(self, number: int) -> Sheet:
        if found := next((sheet for sheet in self.sheets() if sheet.id == number), None):
            return found
        raise MissingError(f"There is no sheet {number}. The review page lists the sheets with their numbers.")

    def upload_of(self, sheet: Sheet) -> Upload:
        with transaction(self.path) as database:
            for reading, file in database.execute("select reading, file from sheets where id = ?", [sheet.id]):
                return Upload(sheet.name, file, **json.loads(reading))
        raise MissingError(f"{sheet.name} has been deleted. Reload the page.")

    def delete(self, sheet: Sheet) -> None:
        with transaction(self.path, write=True) as database:
            database.execute("delete from sheets where id = ?", [sheet.id])
        self.write_training_data()

    def unchecked(self, count: int) -> dict[int, Request]:
        """The oldest few, by id."""
        with transaction(self.path) as database:
            rows = database.execute("select id, request from claims where checked is null order by id limit ?", [count])
            return {claim: _request(request) for claim, request in rows}

    def record(self, claim: int, request: Request, result: Result) -> None:
        """`request` holds the documents that were read. The first result stands, since a person may have seen it."""
        with transaction(self.path, write=True) as database:
            database.execute(
                "update claims set checked = ?, result = ?, request = ? where id = ? and checked is null",
                [_now(), json.dumps(result), json.dumps(asdict(request)), claim],
            )

    def claim(self, number: int) -> Checked:
        with transaction(self.path) as database:
            if row := database.execute(f"{_CHECKED} and id = ?", [number]).fetchone():
                return _checked(*row)
        raise MissingError(f"There is no checked claim {number}. Its sheet may have been deleted: reload the page.")

    def claims(self, sheet: int | None = None, *, after: int = 0) -> Iterator[Checked]:
        """The checked ones, in order. They are read a few at a time, so that a slow reader holds up no review."""
        where, values = ("", []) if sheet is None else ("and sheet = ?", [sheet])
        while True:
            with transaction(self.path) as database:
                statement = f"{_CHECKED} {where} and id > ? order by id limit {_ROWS_AT_ONCE}"
                rows = database.execute(statement, [*values, after]).fetchall()
            if not rows:
                return
            yield from (_checked(*row) for row in rows)
            after = rows[-1][0]

    def review(self, number: int, rating: str | None) -> Checked:
        """Store a person's answer, or with None take it back."""
        if rating is not None and rating not in ANSWERS:
            raise InputError(f'The rating "{rating}" is not one of {", ".join(ANSWERS)}.')
        if self.claim(number).result["error"]:
            raise InputError("This row could not be checked, so it cannot be rated. Correct it and upload it again.")
        with transaction(self.path, write=True) as database:
            database.execute(
                "update claims set rating = ?, reviewed = ? where id = ?", [rating, rating and _now(), number]
            )
        self.write_training_data()
        return self.claim(number)

    def write_training_data(self) -> None:
        if not self.path.exists():
            set_aside(self._training_file, self.path.parent)
            return
        # As a write, so that of two reviews at once the older list cannot replace the newer.
        with transaction(self.path, write=True) as database:
            order = database.execute("select id from claims where reviewed is not null order by reviewed, id")
            rows = (database.execute(f"{_CHECKED} and id = ?", key).fetchone() for key in order.fetchall())
            write_training_file(self._training_file, (_checked(*row) for row in rows))


def _insert(database: sqlite3.Connection, statement: str, *values: object) -> int:
    number = database.execute(statement, values).lastrowid
    assert number is not None
    return number


def _request(stored: str) -> Request:
    fields = json.loads(stored)
    return Request(**fields | {"documents": [Document(**document) for document in fields["documents"]]})


def _checked(number: int, sheet: int, time: str, reviewed: str, rating: str, result: str, request: str) -> Checked:
    review = Review(rating, reviewed) if reviewed else None
    return Checked(number, sheet, _request(request).documents, completed(json.loads(result)), time, review)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
