"""The words and vectors of one source's fact-checks, in a file in the user's cache."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from claimline.errors import ClaimlineError
from claimline.search.earlier.sources import FactCheck, FactChecks
from claimline.search.earlier.wording import searched_text, terms
from claimline.search.finder import Embedder, Vectors
from claimline.system.digests import digest
from claimline.system.progress import progress_bar

FORMAT = 1
"""Raise it when the tables, the readers or the terms change: each format has a file of its own."""

# A text is kept apart from its fact-checks, so that a new rating or a row moved down is not embedded again.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS checks (text INTEGER NOT NULL, fields TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS checks_by_text ON checks (text);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (terms, tokenize = "ascii tokenchars '.'");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (words, row);
"""
_PROBE = "The ferry carried 900 passengers a day in 2020."
_SAME_ENCODER = 0.9999
_TEXTS_AT_ONCE = 1_000
_CANDIDATES = 50
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Index:
    def __init__(self, source: FactChecks, encoder: Embedder) -> None:
        self.source, self._encoder = source, encoder
        name = f"checked-{digest(str(source.path.resolve()))[:16]}.{FORMAT}.sqlite"
        self.path = user_cache_path("claimline") / "indexes" / name
        self.stamp: str | None = None
        self.frequencies: dict[str, int] = {}
        """In how many texts each term stands."""
        self._ids, self._vectors = np.zeros(0, np.int64), np.zeros((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._ids)

    def refresh(self) -> None:
        stamp = self.source.stamp()
        if stamp == self.stamp and (stamp is None or self.path.exists()):
            return
        try:
            self._refresh(stamp)
        except _DamagedError:
            self.path.unlink(missing_ok=True)
            self._refresh(stamp)
        self.stamp = stamp

    def candidates(self, vector: Vectors, wanted: Collection[str]) -> list[tuple[FactCheck, float]]:
        """The nearest in meaning and the best by BM25, each with its cosine."""
        if not len(self):
            return []
        cosines = self._vectors @ vector
        rows = set(np.argpartition(-cosines, min(_CANDIDATES, len(self) - 1))[:_CANDIDATES].tolist())
        with self._connection() as database:
            if query := " OR ".join(f'"{term}"' for term in sorted(wanted) if term in self.frequencies):
                best = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
                ids = [number for (number,) in database.execute(best, [query, _CANDIDATES])]
                rows.update(np.flatnonzero(np.isin(self._ids, ids)).tolist())
            checks = "SELECT fields FROM checks WHERE text = ? ORDER BY rowid LIMIT ?"
            return [
                (FactCheck(*json.loads(fields)), float(cosines[row]))
                for row in sorted(rows)
                for (fields,) in database.execute(checks, [int(self._ids[row]), _CANDIDATES])
            ]

    def _refresh(self, stamp: str | None) -> None:
        (probe,) = self._encoder.embed([_PROBE])
        with self._connection() as database:
            state = dict(database.execute("SELECT name, value FROM state"))
            kept = np.frombuffer(state.get("probe", b""), np.float32)
            if kept.shape != probe.shape or kept @ probe < _SAME_ENCODER:
                with database:
                    for table in ("state", "texts", "checks", "words"):
                        database.execute(f"DELETE FROM {table}")
                    database.execute("INSERT INTO state VALUES ('probe', ?)", [probe.tobytes()])
                state = {}
            if state.get("stamp") != digest(stamp):
                self._update(database, stamp)
            (count,) = database.execute("SELECT count(*) FROM texts").fetchone()
            ids, vectors = np.empty(count, np.int64), np.empty((count, len(probe)), np.float32)
            for row, (number, vector) in enumerate(database.execute("SELECT id, vector FROM texts ORDER BY id")):
                ids[row], vectors[row] = number, np.frombuffer(vector, np.float32)
            self.frequencies = dict(database.execute("SELECT term, doc FROM vocabulary"))
            self._ids, self._vectors = ids, vectors

    def _update(self, database: sqlite3.Connection, stamp: str | None) -> None:
        """New texts are kept as they are embedded, so that a stopped update resumes."""
        checks = [(sha256(searched_text(each).encode()).digest(), each) for each in self.source.read()]
        wanted, ids = dict(checks), dict(database.execute("SELECT key, id FROM texts"))
        new = [key for key in wanted if key not in ids]
        with progress_bar(f"indexing fact-checks ({len(new):,})", len(new)) as bar:
            for start in range(0, len(new), _TEXTS_AT_ONCE):
                keys = new[start : start + _TEXTS_AT_ONCE]
                texts = [searched_text(wanted[key]) for key in keys]
                with database:
                    database.execute("DELETE FROM state WHERE name = 'stamp'")
                    for key, text, vector in zip(keys, texts, self._encoder.embed(texts), strict=True):
                        added = database.execute("INSERT INTO texts VALUES (NULL, ?, ?)", [key, vector.tobytes()])
                        ids[key], words = added.lastrowid, " ".join(sorted(terms(text)))
                        database.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", [ids[key], words])
                bar.update(len(keys))
        gone = [(number,) for key, number in ids.items() if key not in wanted]
        with database:
            database.executemany("DELETE FROM texts WHERE id = ?", gone)
            database.executemany("DELETE FROM words WHERE rowid = ?", gone)
            database.execute("DELETE FROM checks")
            database.executemany("INSERT INTO checks VALUES (?, ?)", ((ids[k], json.dumps(each)) for k, each in checks))
            database.execute("REPLACE INTO state VALUES ('stamp', ?)", [digest(stamp)])

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            # The index holds the claims' text.
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")), closing(sqlite3.connect(self.path)) as database:
                database.executescript(_SCHEMA)
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise _DamagedError(f"The index {self.path} is damaged ({error}). Delete it.") from None
            raise ClaimlineError(
                f"The index {self.path} cannot be written ({error}). "
                "Check the free space and the permissions, or name another place in XDG_CACHE_HOME."
            ) from None


class _DamagedError(ClaimlineError):
    pass
