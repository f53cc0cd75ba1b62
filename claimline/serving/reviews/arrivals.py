"""New rows on their way into the store. One that a desk has worked on before is recognised."""

import sqlite3
from dataclasses import asdict, replace

from claimline.records import Document
from claimline.serving.reviews.claims import ERROR, add_check, add_claim, save_work, stored_request, work_of
from claimline.serving.reviews.records import Review, Row, Work, now
from claimline.serving.reviews.steps import history, take_step


def add_row(database: sqlite3.Connection, sheet: int, place: int, row: Row, author: str | None) -> int:
    """A row with no id gets one that no other sheet gives, such as 3-14 for the 14th of sheet 3."""
    earlier, label = _worked_on_before(database, row) if row.work != Work() or row.added else (None, None)
    row = replace(row, request=replace(row.request, id=row.request.id or label or f"{sheet}-{place}"))
    claim = add_claim(database, sheet, row)
    if earlier:
        copies = _copy_checks(database, earlier, claim, row.request.id)
        check = copies[work_of(database, earlier).check]
    else:
        asked = replace(row.request, documents=[*row.request.documents, *row.added])
        copies, check = {}, add_check(database, claim, asked, len(row.added))
    save_work(database, claim, Work(check))

    work = row.work
    if work.review:
        review = _as_it_was_made(database, earlier, work.review, author)
        work = replace(work, review=replace(review, check=copies.get(review.check, check), time=review.time or now()))
    for field, value in asdict(work).items() if work != Work() else ():
        if value:
            take_step(database, claim, field, value, kind="import", author=author)
    return claim


def _worked_on_before(database: sqlite3.Connection, row: Row) -> tuple[int, str] | tuple[None, None]:
    """The id and label of the claim from which the row was downloaded. Its sheet may be deleted.

    It is not one that lacks the row's added evidence, which would then be lost.
    """
    statement = (
        "select claims.id, label, asked from claims join checks on checks.id = latest "
        "where fingerprint = :fingerprint and revision > 0 and checked is not null and verdict != :error "
        "order by label = :label desc, rating is :rating desc, revision desc"
    )
    rating = row.work.review and row.work.review.rating
    values = {"fingerprint": row.fingerprint, "label": row.request.id, "rating": rating, "error": ERROR}
    for claim, label, asked in database.execute(statement, values):
        if all(_holds(stored_request(asked).documents, each) for each in row.added):
            return claim, label
    return None, None


def _holds(documents: list[Document], added: Document) -> bool:
    """A cell may have only the start of a long text."""
    return any(each.source == added.source and each.text.startswith(added.text.rstrip("…")) for each in documents)


def _copy_checks(database: sqlite3.Connection, source: int, target: int, label: str) -> dict[int, int]:
    """So that the review stays with the evidence and the result that its author saw. Returns each one's copy."""
    statement = (
        "insert into checks (claim, time, added, result, asked, documents) select :target, time, added, "
        "json_set(result, '$.id', :label), json_set(asked, '$.id', :label), documents from checks where id = :check"
    )
    return {
        check: database.execute(statement, {"target": target, "label": label, "check": check}).lastrowid or 0
        for (check,) in database.execute("select id from checks where claim = ?", [source]).fetchall()
    }


def _as_it_was_made(database: sqlite3.Connection, earlier: int | None, written: Review, author: str | None) -> Review:
    """A cell has only the day. A rating that the claim never had was typed into the file, by whoever uploads it."""
    if earlier is None:
        return written if written.reviewer or written.time else replace(written, reviewer=author)
    steps = (step for step in history(database, earlier) if step.field == "review" and step.kind != "dissent")
    alike = [Review(**step.value) for step in steps if step.value and step.value["rating"] == written.rating]
    made = [each for each in alike if (each.reviewer, each.date) == (written.reviewer, written.date)] or alike
    return made[-1] if made else Review(written.rating, now(), author)
