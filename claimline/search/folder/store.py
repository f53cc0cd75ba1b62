"""The file that holds a folder's index. It lies in the user's cache, so the folder itself is only ever read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from claimline.errors import ClaimlineError
from claimline.search import passages
from claimline.system.digests import digest

FORMAT = 4
"""Raise it when the tables, the readers or the passages change: each format has a file of its own."""

_SCHEMA = f"""
BEGIN;
CREATE TABLE files (id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL, problems TEXT NOT NULL);
{passages.SCHEMA}
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM", "SQLITE_BUSY")


class Damaged(ClaimlineError):
    pass


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = user_cache_path("claimline") / "indexes" / f"{digest(str(folder.resolve()))[:16]}.{FORMAT}.sqlite"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against other threads and other processes. A killed process holds no lock."""
        try:
            # The index holds the documents' text.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held = FileLock(self.path.with_suffix(".lock")).acquire()
        except OSError as error:
            raise self._unwritable(error.strerror) from None
        with held:
            yield

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as database:
                if database.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
                    database.executescript(_SCHEMA)
                    self._discard_older_formats()
                yield database
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DISK_FAULTS):
                raise self._unwritable(error) from None
            raise Damaged(f"The index {self.path} is damaged ({error}). Delete it, and check the disk.") from None

    def discard(self) -> None:
        for path in (Path(f"{self.path}-journal"), self.path):
            path.unlink(missing_ok=True)

    def _discard_older_formats(self) -> None:
        """They hold the documents' text, and nothing would bring them up to date."""
        for older in range(1, FORMAT):
            with suppress(OSError):
                self.path.with_suffix("").with_suffix(f".{older}.sqlite").unlink()

    def _unwritable(self, cause: object) -> ClaimlineError:
        return ClaimlineError(
            f"The index {self.path} cannot be written ({cause}). "
            "Check the free space and the permissions, or name another place in XDG_CACHE_HOME."
        )


def verify(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's check")
