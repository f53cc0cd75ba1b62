"""A claim's rows in the store: its own, which lists and filters read, and one for each of its checks."""

import json
import sqlite3
import unicodedata
from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from claimline.checking.results import Result, completed
from claimline.documents.places import BREAK, PlacedDocument, PlacedText
from claimline.errors import InputError
from claimline.records import Document
from claimline.serving.reviews.records import Cell, Checked, Origin, Row, Work, correction_status, now
from claimline.tables.rows import as_text
from claimline.text.requests import Request

LIVE = "sheet in (select id from sheets where not deleted)"
WORK = TypeAdapter(Work)
ERROR = "error"
"""Stands for the verdict of a row that could not be checked."""


class MissingError(InputError):
    """No such sheet or claim."""


def insert(database: sqlite3.Connection, table: str, **values: object) -> int:
    statement = f"insert into {table} ({', '.join(values)}) values ({', '.join('?' * len(values))})"
    number = database.execute(statement, list(values.values())).lastrowid
    assert number is not None
    return number


def add_claim(database: sqlite3.Connection, sheet: int, row: Row, number: int | None = None) -> int:
    """It is whole once it has a check and its work is saved."""
    return insert(
        database,
        "claims",
        id=number,
        sheet=sheet,
        fingerprint=row.fingerprint,
        label=as_text(row.request.id),
        text=as_text(row.request.claim),
        about=json.dumps({"origin": vars(row.origin), "cells": list(map(vars, row.cells))}),
    )


def add_check(database: sqlite3.Connection, claim: int, asked: Request, added: int = 0) -> int:
    """`added` counts the documents at the end of `asked` that did not come with the claim."""
    stored = json.dumps(vars(asked) | {"documents": list(map(stored_document, asked.documents))})
    return insert(database, "checks", claim=claim, added=added, asked=stored)


def record_result(
    database: sqlite3.Connection, check: int, read: list[Document], result: Result, time: str | None = None
) -> None:
    database.execute(
        "update checks set time = ?, result = ?, documents = ? where id = ?",
        [time or now(), json.dumps(result), json.dumps(list(map(stored_document, read))), check],
    )


def work_of(database: sqlite3.Connection, claim: int) -> Work:
    (stored,) = database.execute("select work from claims where id = ?", [claim]).fetchone()
    return WORK.validate_json(stored)


def save_work(database: sqlite3.Connection, claim: int, work: Work) -> None:
    """Also works out again every column by which claims are found."""
    label, text, about, checked, stored = database.execute(
        "select label, text, about, time, result from claims, checks where claims.id = ? and checks.id = ?",
        [claim, work.check],
    ).fetchone()
    result, (origin, cells), review = json.loads(stored or "{}"), _about(about), work.review
    correction = work.correction.text if work.correction and work.correction.approved else None
    texts = [label, text, origin.speaker, work.note, correction, *(cell.text for cell in cells)]
    values = {
        "latest": work.check,
        "checked": checked,
        "verdict": ERROR if result.get("error") else review.verdict if review else result.get("verdict"),
        "flagged": bool(result.get("needs_review") and not result["error"]),
        "correction": correction_status(result.get("correction"), work.correction),
        "rating": review and review.rating,
        "reviewer": review and review.reviewer,
        "reviewed": review and review.time,
        "words": searchable("\n".join(filter(None, texts))),
        "work": json.dumps(asdict(work)),
    }
    database.execute(
        f"update claims set {', '.join(f'{name} = ?' for name in values)}, "
        "revision = (select coalesce(max(id), 0) from steps where claim = claims.id) where id = ?",
        [*values.values(), claim],
    )


def load(database: sqlite3.Connection, claim: int, *, as_rated: bool = False) -> Checked:
    """With its latest check, or with the one that its reviewer saw."""
    statement = (
        f"select work, about, sheet, fingerprint, revision from claims where id = ? and checked is not null and {LIVE}"
    )
    if not (row := database.execute(statement, [claim]).fetchone()):
        raise MissingError(f"There is no checked claim {claim}. The link may be wrong, or its sheet deleted.")
    work, about, sheet, fingerprint, revision = row
    work = WORK.validate_json(work)
    check = work.review.check if as_rated and work.review else work.check
    time, added, result, asked, documents = database.execute(
        "select time, added, result, asked, documents from checks where id = ?", [check]
    ).fetchone()
    asked, documents = stored_request(asked), list(map(restored_document, json.loads(documents)))
    added, result = asked.documents[len(asked.documents) - added :], completed(json.loads(result))
    return Checked(claim, sheet, fingerprint, revision, *_about(about), work, asked, added, documents, result, time)


def as_given(request: Request) -> Request:
    """Of a request that has been checked: without the documents that a search found."""
    return replace(request, documents=[each for each in request.documents if _is_numbered(each.source)])


def stored_request(stored: str) -> Request:
    fields = json.loads(stored)
    return Request(**fields | {"documents": list(map(restored_document, fields["documents"]))})


def stored_document(document: Document) -> dict[str, Any]:
    places = [line.place for line in document.lines] if isinstance(document, PlacedDocument) else None
    return {"source": document.source, "text": document.text, "places": places}


def restored_document(fields: dict[str, Any]) -> Document:
    lines, places = fields["text"].split(BREAK), fields.get("places") or []
    if len(lines) != len(places):
        return Document(fields["source"], fields["text"])
    return PlacedDocument(fields["source"], map(PlacedText, lines, places))


def searchable(text: str) -> str:
    """Without case and accents."""
    text = as_text(text).casefold().replace("\u2019", "'")
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


def _about(stored: str) -> tuple[Origin, list[Cell]]:
    about = json.loads(stored)
    return Origin(**about["origin"]), [Cell(**cell) for cell in about["cells"]]


def _is_numbered(source: str) -> bool:
    return source.startswith("document ") and source.removeprefix("document ").isdigit()
