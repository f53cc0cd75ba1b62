"""The SQLite file of a review store."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from claimline.errors import ClaimlineError
from claimline.system.migrations import refuse_later_format

FORMAT = 1

# Ids are never used twice, so an open page cannot rate a claim that has taken a deleted one's place.
# Long values stand last, since SQLite reads through a row to reach a column.
_TABLES = f"""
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
pragma user_version = {FORMAT};
"""


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A missing file reads as an empty store. A write is on the disk when the block ends, and writes take turns."""
    place = path if write or path.exists() else ":memory:"
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(place, timeout=60, isolation_level=None)) as connection:
            found = connection.execute("pragma user_version").fetchone()[0]
            refuse_later_format(path, found, FORMAT)
            if found == 0:
                connection.executescript(f"begin immediate; {_TABLES} commit;")
            connection.executescript("pragma foreign_keys = on; pragma synchronous = extra;")
            connection.execute("begin immediate" if write else "begin")
            yield connection
            connection.execute("commit")
    except sqlite3.DatabaseError as error:
        raise ClaimlineError(
            f"{path} cannot be used: {error}. Check its permissions and the free space, or restore it from a copy."
        ) from None
