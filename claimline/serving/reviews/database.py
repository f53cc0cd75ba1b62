"""The SQLite file of a review store."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from claimline.errors import ClaimlineError
from claimline.serving.reviews.format_2 import to_format_2
from claimline.system.migrations import Migrations, back_up

MIGRATIONS = Migrations[sqlite3.Connection](to_format_2)
"""A step may call `execute` but not `executescript`, which would commit the half that is done."""

# Format 1. A new file starts from it too, so that it ends the same as one that was upgraded.
_TABLES = """
create table if not exists sheets (id integer primary key autoincrement, name text not null, reading text, file blob);
create table if not exists claims (
    id integer primary key autoincrement,
    sheet integer not null references sheets on delete cascade,
    checked text,
    reviewed text,
    rating text,
    result text,
    request text not null
);
create index if not exists claims_by_sheet on claims (sheet, id, checked, reviewed);
create index if not exists unchecked_claims on claims (id) where checked is null;
"""


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A missing file reads as an empty store. A write is on the disk when the block ends, and writes take turns."""
    place = path if write or path.exists() else ":memory:"
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(place, timeout=60, isolation_level=None)) as connection:
            connection.execute("pragma synchronous = extra")
            if _format_of(connection) != MIGRATIONS.current:
                _upgrade(connection, path)
            connection.execute("pragma foreign_keys = on")
            connection.execute("begin immediate" if write else "begin")
            yield connection
            connection.execute("commit")
    except sqlite3.DatabaseError as error:
        raise ClaimlineError(
            f"{path} cannot be used: {error}. Check its permissions and the free space, or restore it from a copy."
        ) from None


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """In one transaction, so that a fault or a kill leaves the file as it was. Another process may have come first."""
    connection.execute("begin immediate")
    found = _format_of(connection)
    steps = MIGRATIONS.steps_from(found, path)
    if found == 0:
        for statement in _TABLES.split(";"):
            connection.execute(statement)
    elif steps:
        back_up(path, _copy)
    for step in steps:
        step(connection)
    connection.execute(f"pragma user_version = {MIGRATIONS.current}")
    connection.execute("commit")


def _format_of(connection: sqlite3.Connection) -> int:
    return connection.execute("pragma user_version").fetchone()[0]


def _copy(path: Path, target: Path) -> None:
    """Through SQLite, since closing the file in any other way would drop this process's lock on it."""
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
