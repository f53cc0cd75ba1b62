"""The review store and the ledger, under a later release that has steps for them."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from claimline.corpora.incoming import ledger
from claimline.corpora.incoming.ledger import Held, Ledger
from claimline.errors import ClaimlineError
from claimline.serving.reviews import database
from claimline.serving.reviews.store import Store
from kept import add_rows, rate


def statement(text):
    return lambda connection: connection.execute(text)


STEPS, FORMAT = list(database.MIGRATIONS.steps), database.MIGRATIONS.current
ADD_NOTE = statement("alter table claims add column note text")


def state(path):
    with closing(sqlite3.connect(path)) as connection:
        columns = [row[1] for row in connection.execute("pragma table_info(claims)")]
        ratings = connection.execute("select rating from claims").fetchall()
        return connection.execute("pragma user_version").fetchone()[0], "note" in columns, ratings


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    rate(store, add_rows(store, ("Taxes rose.", "They fell."))[1][0], "false")
    return store


def test_a_review_store_is_upgraded_once_after_a_backup_however_many_open_it(store, tmp_path, monkeypatch):
    monkeypatch.setattr(database.MIGRATIONS, "steps", [*STEPS, ADD_NOTE, statement("update claims set note = rating")])
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: store.claim(1).review.rating, range(6))) == {"false"}
    (backup,) = store.path.parent.glob("reviews.db.*.old")
    assert (state(backup), state(store.path)) == ((FORMAT, False, [("false",)]), (FORMAT + 2, True, [("false",)]))
    add_rows(new := Store(tmp_path / "new"), ("Rents rose.", "They did."))
    assert (state(new.path), list(new.path.parent.glob("*.old"))) == ((FORMAT + 2, True, [(None,)]), [])


def test_a_step_that_fails_leaves_the_review_store_as_it_was(store, monkeypatch):
    steps = [*STEPS, ADD_NOTE, statement("delete from claims"), statement("select nothing")]
    monkeypatch.setattr(database.MIGRATIONS, "steps", steps)
    with pytest.raises(ClaimlineError, match="cannot be used"):
        store.sheets()
    assert state(store.path) == (FORMAT, False, [("false",)])


def test_the_ledger_is_upgraded_when_it_is_next_written(tmp_path, monkeypatch):
    Ledger(quarantined=[Held(file="a.csv", version=2, reason="worse", rows=["x"])]).write(tmp_path)
    before = (tmp_path / ledger.LEDGER).read_text()
    monkeypatch.setattr(ledger.MIGRATIONS, "steps", [lambda values: values["quarantined"][0]["rows"].append("y")])
    for _ in range(2):
        Ledger.read(tmp_path).write(tmp_path)
    assert (Ledger.read(tmp_path).format, Ledger.read(tmp_path).quarantined[0].rows) == (2, ["x", "y"])
    assert [path.read_text() for path in tmp_path.glob("data/batches.json.*.old")] == [before]
