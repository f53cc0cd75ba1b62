"""The work done so far on a file, kept beside its output so that a stopped check resumes."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from claimline.errors import ClaimlineError, InputError
from claimline.system.digests import digest

FORMAT = 1

Item = TypeVar("Item")


class Journal:
    """Keyed by content, so that an edit to the file, or another model, redoes what it changes and nothing else."""

    def __init__(self, output: Path) -> None:
        self._output, self._path = output, output.with_name(f".{output.name}.resume")
        with self._explained():
            self._connection = sqlite3.connect(self._path, timeout=0)
            # The lock lasts as long as the connection, and the system frees it after a kill.
            self._connection.executescript(
                f"pragma locking_mode = exclusive; begin exclusive; pragma user_version = {FORMAT}; "
                "create table if not exists done (key text primary key, value text); commit"
            )
        self.holds_work = self._first("select 1 from done") is not None

    def map(
        self, compute: Callable[[list[Item]], Sequence[Any]], items: Sequence[Item], identity: Callable[[Item], object]
    ) -> list[Any]:
        """Each item's value, computed only if it is not here. Identities and values are what JSON can hold."""
        keys = [digest(FORMAT, identity(item)) for item in items]
        done = {key: found[0] for key in keys if (found := self._first("select value from done where key = ?", key))}
        if waiting := {key: item for key, item in zip(keys, items, strict=True) if key not in done}:
            new = dict(zip(waiting, map(json.dumps, compute(list(waiting.values()))), strict=True))
            with self._explained(), self._connection:
                self._connection.executemany("insert into done values (?, ?)", new.items())
            done, self.holds_work = done | new, True
        return [json.loads(done[key]) for key in keys]

    def close(self, *, keep: bool) -> None:
        self._connection.close()
        if not keep:
            self._path.unlink(missing_ok=True)

    def _first(self, query: str, *values: str) -> Any:
        with self._explained():
            return self._connection.execute(query, values).fetchone()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"Another check is writing {self._output}. Wait, or name another output.") from None
            raise ClaimlineError(
                f"The work on {self._output} cannot be kept in {self._path}: {error}. "
                "Check the folder's permissions and free space. If that file is damaged, delete it."
            ) from None


@contextmanager
def journal_for(output: Path) -> Iterator[Journal]:
    """It is removed when the block ends well, or fails before any work is done."""
    journal = Journal(output)
    try:
        yield journal
    except BaseException:
        journal.close(keep=journal.holds_work)
        raise
    journal.close(keep=False)
