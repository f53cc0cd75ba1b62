"""From format 1 of the review store, which had one check and one rating for a claim, and no names."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import replace

from claimline.errors import InputError
from claimline.serving.reviews.claims import add_check, add_claim, as_given, record_result, save_work, stored_request
from claimline.serving.reviews.records import Origin, Review, Row, Upload, Work
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.steps import take_step

# Ids are never used twice, so an open page cannot rate a claim that has taken an erased one's place.
# Long values stand last, or in a table of their own, since SQLite reads through a row to reach a column.
_TABLES = """
drop index claims_by_sheet;
drop index unchecked_claims;
alter table sheets rename to old_sheets;
alter table claims rename to old_claims;
create table sheets (
    id integer primary key autoincrement, name text not null, kind text not null, deleted integer not null default 0
);
create table files (sheet integer primary key references sheets on delete cascade, reading text not null, file blob);
create table claims (
    id integer primary key autoincrement,
    sheet integer not null references sheets on delete cascade,
    fingerprint text not null,
    latest integer,
    checked text,
    verdict text,
    flagged integer,
    correction text,
    rating text,
    reviewer text,
    reviewed text,
    revision integer not null default 0,
    label text not null,
    text text not null,
    words text,
    work text,
    about text not null
);
create table checks (
    id integer primary key autoincrement,
    claim integer not null references claims on delete cascade,
    time text,
    added integer not null,
    result text,
    asked text not null,
    documents text
);
create table steps (
    id integer primary key autoincrement,
    sheet integer references sheets on delete cascade,
    claim integer references claims on delete cascade,
    key text unique,
    author text,
    time text not null,
    kind text not null,
    field text,
    before text,
    after text
);
create index claims_by_sheet on claims (
    sheet, id, checked, verdict, flagged, correction, rating, reviewer, reviewed, revision
);
create index claims_by_fingerprint on claims (fingerprint);
create index unchecked_claims on claims (sheet, id, checked) where checked is null;
create index checks_by_claim on checks (claim);
create index steps_by_claim on steps (claim);
create index steps_by_sheet on steps (sheet) where sheet is not null;
update sqlite_sequence set name = substr(name, 5) where name in ('old_sheets', 'old_claims');
insert into sheets (id, name, kind) select id, name, case when reading is null then 'single' else 'table' end
    from old_sheets;
insert into files select id, reading, file from old_sheets where reading is not null
"""


def to_format_2(database: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        database.execute(statement)
    for sheet, kind in database.execute("select id, kind from sheets").fetchall():
        claims = [
            number for (number,) in database.execute("select id from old_claims where sheet = ? order by id", [sheet])
        ]
        rows = _rows_in_file(database, sheet)
        for place, claim in enumerate(claims):
            label = f"{sheet}-{place + 1}" if kind == "single" else None
            _move(database, sheet, claim, rows[place] if len(rows) == len(claims) else None, label)
    database.execute("drop table old_claims")
    database.execute("drop table old_sheets")


def _rows_in_file(database: sqlite3.Connection, sheet: int) -> list[Row]:
    """For the user's own columns. A claim can do without them."""
    statement = "select name, reading, file from sheets join files on sheet = id where id = ?"
    for name, reading, file in database.execute(statement, [sheet]).fetchall():
        with suppress(InputError):
            return read_sheet(Upload(name, file, **json.loads(reading)))
    return []


def _move(database: sqlite3.Connection, sheet: int, claim: int, in_file: Row | None, label: str | None) -> None:
    """`label` is for a pasted claim, all of which had the id 1."""
    statement = "select checked, reviewed, rating, result, request from old_claims where id = ?"
    checked, reviewed, rating, result, request = database.execute(statement, [claim]).fetchone()
    read = stored_request(request)
    asked = replace(as_given(read), id=label if label and read.id == "1" else read.id)
    row = Row(asked, in_file.origin, in_file.cells) if in_file else Row(asked, Origin(date=asked.date))
    check = add_check(database, add_claim(database, sheet, row, claim), asked)
    if checked:
        record_result(database, check, read.documents, json.loads(result) | {"id": asked.id}, checked)
    save_work(database, claim, Work(check))
    if reviewed:
        review = vars(Review(rating, reviewed, check=check))
        take_step(database, claim, "review", review, kind="change", author=None, time=reviewed)
