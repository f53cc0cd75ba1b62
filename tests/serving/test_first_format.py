"""A review store as the releases before format 2 wrote it."""

import json
import sqlite3
from contextlib import closing

from claimline.checking.results import completed
from claimline.serving.reviews.downloads import reviewed_sheet
from claimline.serving.reviews.finding import Filter
from claimline.serving.reviews.records import Cell
from claimline.serving.reviews.store import Store
from claimline.serving.reviews.training import TrainingFile
from kept import add_rows, rate, training_rows

SCHEMA = """
create table sheets (id integer primary key autoincrement, name text not null, reading text, file blob);
create table claims (
    id integer primary key autoincrement, sheet integer not null references sheets on delete cascade,
    checked text, reviewed text, rating text, result text, request text not null
);
create index claims_by_sheet on claims (sheet, id, checked, reviewed);
create index unchecked_claims on claims (id) where checked is null;
pragma user_version = 1;
"""
FILE = b"""Statement,evidence,desk,claimline_review_rating
Taxes rose.,No.,City,
Rents fell.,No.,Homes,true
Jobs fell.,No.,Work,
"""
CHECKED, REVIEWED = "2026-03-01T09:00:00.000000+00:00", "2026-03-02T10:00:00.000000+00:00"
DOCUMENTS = [{"source": "document 1", "text": "No."}, {"source": "found.txt", "text": "Found.\n\nToo."}]


def result_of(label, claim):
    fields = {"verdict": "false", "needs_review": True, "evidence": [], "correction": None, "error": None}
    return {"id": label, "claim": claim, "model": "claimline/1 (cpu)"} | fields


def write_old_store(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        reading = json.dumps({"columns": {"claim": "Statement"}, "encoding": None, "worksheet": None})
        sheets = [(1, "desk.csv", reading, FILE), (2, "Single claims", None, None), (3, "gone.csv", reading, FILE)]
        database.executemany("insert into sheets values (?, ?, ?, ?)", sheets)
        for sheet, label, claim, checked, rating in [
            (1, "1", "Taxes rose.", CHECKED, "half-true"),
            (1, "2", "Rents fell.", CHECKED, None),
            (1, "3", "Jobs fell.", None, None),
            (2, "1", "Fares doubled.", CHECKED, "false"),
            (2, "1", "Half a \ud800.", CHECKED, None),
            (3, "1", "Deleted.", CHECKED, None),
        ]:
            request = {"id": label, "claim": claim, "documents": DOCUMENTS[: 1 + bool(checked)], "error": None}
            result = checked and json.dumps(result_of(label, claim))
            row = [sheet, checked, rating and REVIEWED, rating, result, json.dumps(request)]
            database.execute("insert into claims values (null, ?, ?, ?, ?, ?, ?)", row)
        database.execute("delete from claims where sheet = 3")
        database.execute("delete from sheets where id = 3")


def test_it_opens_whole_after_a_backup_and_work_goes_on(tmp_path):
    store = Store(tmp_path)
    write_old_store(store.path)
    assert [(each.id, each.kind, each.claims, each.checked, each.reviewed) for each in store.sheets()] == [
        (2, "single", 2, 2, 1),
        (1, "table", 3, 2, 1),
    ]
    (backup,) = store.path.parent.glob("reviews.db.*.old")
    with closing(sqlite3.connect(backup)) as database:
        assert database.execute("select count(*), count(rating) from claims").fetchone() == (5, 2)

    taxes, (step,) = store.with_history(1)
    assert (taxes.result, taxes.time) == (completed(result_of("1", "Taxes rose.")), CHECKED)
    assert [{"source": each.source, "text": each.text} for each in taxes.documents] == DOCUMENTS
    assert (taxes.review.rating, taxes.review.time, step.author, step.time) == ("half-true", REVIEWED, None, REVIEWED)
    assert (taxes.cells, taxes.given) == ([Cell("desk", "City")], taxes.documents[:1])
    assert [each.id for each in store.listing(1, Filter("waiting", words="homes")).entries] == [2]
    assert [each.result["id"] for each in store.claims(2)] == ["2-1", "2-2"]
    TrainingFile(store).write()
    assert [(row["claim"], row["rating"], row["date"]) for row in training_rows(tmp_path)] == [
        ("Taxes rose.", "half-true", "2026-03-02"),
        ("Fares doubled.", "false", "2026-03-02"),
    ]

    store.record(3, store.unchecked(9)[3], result_of("3", "Jobs fell."))
    sheet, claims = add_rows(store, ("Wages rose.", "No."))
    assert (sheet.id, claims) == (4, [7])
    rate(store, 3, "false")
    rows = json.loads(reviewed_sheet(store, store.sheet(1), ".json"))
    assert [row["claimline_review_rating"] for row in rows] == ["half-true", "true", "false"]
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("pragma foreign_key_check").fetchall() == []
