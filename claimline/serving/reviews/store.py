"""Sheets, their checked claims, and what people have made of those."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from claimline.checking.results import Result, completed
from claimline.errors import InputError
from claimline.records import Document
from claimline.serving.reviews import finding, steps
from claimline.serving.reviews.arrivals import add_row
from claimline.serving.reviews.claims import (
    LIVE,
    MissingError,
    add_check,
    as_given,
    insert,
    load,
    record_result,
    save_work,
    stored_request,
    work_of,
)
from claimline.serving.reviews.database import transaction
from claimline.serving.reviews.fact_checks import fact_check_id
from claimline.serving.reviews.finding import Entry, Filter, Listing
from claimline.serving.reviews.records import Checked, Origin, Row, Sheet, SheetKind, Step, Upload
from claimline.serving.reviews.speeches import Speech
from claimline.text.requests import Request

DATABASE = Path("reviews/reviews.db")
SINGLE_CLAIMS = "Single claims"

_ROWS_AT_ONCE = 100
_INCIDENTAL: Any = dict.fromkeys(("id", "earlier"))


class Store:
    """Any thread or process may use it. It makes no file until it has something to keep."""

    def __init__(self, workspace: Path) -> None:
        self.workspace, self.path = workspace, workspace / DATABASE

    def add_sheet(self, upload: Upload, rows: Sequence[Row], author: str | None = None, key: str | None = None) -> int:
        """Sent again after a lost answer, work with the same `key` is stored once."""
        reading = {"columns": upload.columns, "encoding": upload.encoding, "worksheet": upload.worksheet}
        return self._add(upload.name, "table", reading, upload.file, rows, author, key)

    def add_speech(self, speech: Speech, rows: Sequence[Row], author: str, key: str | None = None) -> int:
        return self._add(speech.name, "document", speech.stored(), None, rows, author, key)

    def add_single(self, read: Request, result: Result, row: Row | None = None, author: str | None = None) -> Checked:
        """`row` is the claim as it was given. A repeat is no new claim, and a new result for it is a further check."""
        row = row or Row(as_given(read), Origin(date=read.date))
        with transaction(self.path, write=True) as database:
            sheet = _single_sheet(database, author)
            statement = "select id from claims where fingerprint = ? and sheet = ? and ? in ('', label)"
            if repeated := database.execute(statement, [row.fingerprint, sheet, row.request.id]).fetchone():
                before = load(database, repeated[0])
                is_new = before.result | _INCIDENTAL != completed(result) | _INCIDENTAL
                if is_new and not before.added and not before.work.aside:
                    _add_check(database, before, [], read, result, author)
                return load(database, before.id)
            (count,) = database.execute("select count(*) from claims where sheet = ?", [sheet]).fetchone()
            claim = add_row(database, sheet, count + 1, row, author)
            _record(database, claim, work_of(database, claim).check, read, result)
            return load(database, claim)

    def sheets(self, *, deleted: bool = False) -> list[Sheet]:
        """Newest first."""
        with transaction(self.path) as database:
            return _sheets(database, "deleted = ?", deleted)

    def sheet(self, number: int) -> Sheet:
        with transaction(self.path) as database:
            if 0 < number <= finding.LARGEST_ID and (found := _sheets(database, "not deleted and id = ?", number)):
                return found[0]
        raise MissingError(f"There is no sheet {number}. The review page lists the sheets with their numbers.")

    def upload_of(self, sheet: Sheet) -> Upload:
        with transaction(self.path) as database:
            for reading, file in database.execute("select reading, file from files where sheet = ?", [sheet.id]):
                return Upload(sheet.name, file, **json.loads(reading))
        raise MissingError(f"{sheet.name} has been erased.")

    def speech_of(self, sheet: int) -> Speech | None:
        """None for a sheet that is no scanned document."""
        with transaction(self.path) as database:
            statement = "select reading from files join sheets on id = sheet where id = ? and kind = 'document'"
            row = database.execute(statement, [sheet]).fetchone()
        return row and Speech.restored(json.loads(row[0]))

    def delete(self, sheet: Sheet, author: str) -> None:
        """It leaves the page, the exports and the training data, until it is restored."""
        with transaction(self.path, write=True) as database:
            steps.mark_sheet(database, sheet.id, "delete", author)

    def restore(self, sheet: int, author: str) -> None:
        with transaction(self.path, write=True) as database:
            if _is_deleted(database, sheet):
                steps.mark_sheet(database, sheet, "restore", author)

    def erase(self, sheet: int) -> None:
        """For good."""
        with transaction(self.path, write=True) as database:
            if not _is_deleted(database, sheet):
                raise InputError(f"Sheet {sheet} is in use. Only a deleted sheet can be erased.")
            database.execute("delete from sheets where id = ?", [sheet])

    def unchecked(self, count: int) -> dict[int, Request]:
        """The first few of the sheet that has the fewest left, so that a speech does not wait behind a long sheet."""
        shortest = f"select sheet from claims where checked is null and {LIVE} group by sheet order by count(*) limit 1"
        with transaction(self.path) as database:
            rows = database.execute(
                "select claims.id, asked from claims join checks on checks.id = latest "
                f"where checked is null and sheet = ({shortest}) order by claims.id limit ?",
                [count],
            )
            return {claim: stored_request(asked) for claim, asked in rows}

    def sheet_of(self, claim: int) -> int:
        """0 if the claim has been erased."""
        with transaction(self.path) as database:
            return database.execute("select coalesce(max(sheet), 0) from claims where id = ?", [claim]).fetchone()[0]

    def record(self, claim: int, read: Request, result: Result) -> None:
        """`read` holds the documents that were read. The first result stands, since a person may have seen it."""
        with transaction(self.path, write=True) as database:
            statement = "select latest from claims where id = ? and checked is null"
            if row := database.execute(statement, [claim]).fetchone():
                _record(database, claim, row[0], read, result)

    def add_check(
        self, before: Checked, added: list[Document], read: Request, result: Result, author: str, key: str | None = None
    ) -> int:
        """Keep a further check of the claim, made with more evidence or none. Returns the step."""
        with transaction(self.path, write=True) as database:
            if done := steps.step_with(database, key):
                return done
            if load(database, before.id).work.check != before.work.check:
                raise steps.ConflictError("A colleague has checked this claim again meanwhile. Look, then try again.")
            return _add_check(database, before, added, read, result, author, key)

    def claim(self, number: int) -> Checked:
        with transaction(self.path) as database:
            return load(database, number)

    def with_history(self, number: int) -> tuple[Checked, list[Step]]:
        with transaction(self.path) as database:
            return load(database, number), steps.history(database, number)

    def claims(self, sheet: int | None = None) -> Iterator[Checked]:
        """The checked ones, in order."""
        return self._loaded("1 order by id") if sheet is None else self._loaded(f"sheet = {sheet:d} order by id")

    def reviews(self) -> Iterator[Checked]:
        """The rated claims as their reviewers saw them, the last rated last."""
        return self._loaded("rating is not null order by reviewed, revision", as_rated=True)

    def ever_set(self, sheet: int) -> dict[int, set[str]]:
        """The fields of each claim's work that were uploaded with it, or have been changed since."""
        fields: dict[int, set[str]] = {}
        with transaction(self.path) as database:
            statement = "select claim, field from steps join claims on claims.id = claim where claims.sheet = ?"
            for claim, field in database.execute(statement, [sheet]):
                fields.setdefault(claim, set()).add(field)
        return fields

    def change(self, wanted: steps.Change) -> int:
        """Returns the step. Raises ConflictError if the value is no longer the one that its author saw."""
        with transaction(self.path, write=True) as database:
            return steps.change(database, wanted)

    def undo(self, step: int, author: str) -> int:
        """Returns the claim."""
        with transaction(self.path, write=True) as database:
            return steps.undo(database, step, author)

    def listing(self, sheet: int, wanted: Filter, page: int = 0, around: int = 0) -> Listing:
        with transaction(self.path) as database:
            return finding.listing(database, sheet, wanted, page, around)

    def entries(self, sheet: int) -> list[Entry]:
        with transaction(self.path) as database:
            return finding.entries(database, sheet)

    def beside(self, sheet: int, wanted: Filter, claim: int, taken: Collection[int], *, back: bool) -> int | None:
        with transaction(self.path) as database:
            return finding.beside(database, sheet, wanted, claim, taken, back=back)

    def next_to_do(self, sheet: int, wanted: Filter, after: int, taken: Collection[int]) -> int | None:
        with transaction(self.path) as database:
            return finding.next_to_do(database, sheet, wanted, after, taken)

    def _add(
        self,
        name: str,
        kind: SheetKind,
        reading: object,
        file: bytes | None,
        rows: Sequence[Row],
        author: str | None,
        key: str | None,
    ) -> int:
        with transaction(self.path, write=True) as database:
            if sheet := steps.sheet_with(database, key):
                return sheet
            sheet = _new_sheet(database, name, kind, author, key)
            insert(database, "files", sheet=sheet, reading=json.dumps(reading), file=file)
            for place, row in enumerate(rows, 1):
                add_row(database, sheet, place, row, author)
        return sheet

    def _loaded(self, which: str, *, as_rated: bool = False) -> Iterator[Checked]:
        """A few at a time, so that a slow reader holds up no review. A sheet may be deleted in between."""
        with transaction(self.path) as database:
            statement = f"select id from claims where checked is not null and {LIVE} and {which}"
            numbers = [number for (number,) in database.execute(statement)]
        for start in range(0, len(numbers), _ROWS_AT_ONCE):
            some = []
            with transaction(self.path) as database:
                for number in numbers[start : start + _ROWS_AT_ONCE]:
                    with suppress(MissingError):
                        some.append(load(database, number, as_rated=as_rated))
            yield from some


def _new_sheet(
    database: sqlite3.Connection, name: str, kind: SheetKind, author: str | None, key: str | None = None
) -> int:
    sheet = insert(database, "sheets", name=name, kind=kind)
    steps.mark_sheet(database, sheet, "add", author, key)
    return sheet


def _single_sheet(database: sqlite3.Connection, author: str | None) -> int:
    (found,) = database.execute("select max(id) from sheets where kind = 'single' and not deleted").fetchone()
    return found or _new_sheet(database, SINGLE_CLAIMS, "single", author)


def _sheets(database: sqlite3.Connection, which: str, value: object) -> list[Sheet]:
    counted = "select count(*), count(checked), count(rating), coalesce(max(revision), 0) from claims where sheet = ?"
    sheets = []
    statement = f"select id, name, kind from sheets where {which} order by id desc"
    for number, name, kind in database.execute(statement, [value]):
        claims, checked, reviewed, revision = database.execute(counted, [number]).fetchone()
        last = steps.last_of_sheet(database, number)
        sheets.append(Sheet(number, name, kind, claims, checked, reviewed, revision, last))
    return sheets


def _is_deleted(database: sqlite3.Connection, sheet: int) -> bool:
    if row := database.execute("select deleted from sheets where id = ?", [sheet]).fetchone():
        return bool(row[0])
    raise MissingError(f"There is no sheet {sheet}. It may have been erased.")


def _record(database: sqlite3.Connection, claim: int, check: int, read: Request, result: Result) -> None:
    """A claim's own review is no earlier fact-check of it."""
    (label,) = database.execute("select label from claims where id = ?", [claim]).fetchone()
    earlier = [each for each in result.get("earlier", []) if each["id"] != fact_check_id(claim)]
    record_result(database, check, read.documents, {**result, "id": label, "earlier": earlier})
    save_work(database, claim, work_of(database, claim))


def _add_check(
    database: sqlite3.Connection,
    before: Checked,
    added: list[Document],
    read: Request,
    result: Result,
    author: str | None,
    key: str | None = None,
) -> int:
    asked = replace(before.asked, documents=[*before.asked.documents, *added])
    check = add_check(database, before.id, asked, len(before.added) + len(added))
    _record(database, before.id, check, read, result)
    return steps.take_step(database, before.id, "check", check, kind="change", author=author, key=key)
