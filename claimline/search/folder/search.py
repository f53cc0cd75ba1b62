import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from claimline.documents.reader import SUFFIXES
from claimline.errors import InputError
from claimline.records import Document
from claimline.search import passages
from claimline.search.finder import Embedder, Warn
from claimline.search.folder.files import Problem
from claimline.search.folder.store import Damaged, Store, verify
from claimline.search.folder.updating import update
from claimline.search.passages import Match
from claimline.search.ranking import Ranker

SECONDS_FRESH = 30
"""How long after an update the folder is taken to be unchanged."""


class FolderFinder:
    def __init__(self, folder: Path, encoder: Embedder, warn: Warn, own_files: Sequence[Path] = ()) -> None:
        """`own_files`, such as the sheet that is checked, are never found. They stay in the index, which is shared."""
        self._folder, self._warn, self._own_files = folder, warn, own_files
        self._own_names: list[bytes] = []
        self._store, self._ranker = Store(folder), Ranker(encoder)
        self._updated: float | None = None
        self._told: set[Problem] = set()
        self._skipped: list[str] = []
        # A search for nothing builds the index, so that a folder with no documents is refused at once.
        self.matches("")

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        return [self._ranker.documents(claim, self.matches(claim)) for claim in claims]

    def skipped(self, claim: str) -> list[str]:
        return self._skipped

    def matches(self, claim: str) -> list[Match]:
        """By BM25 alone."""
        with self._store.locked():
            try:
                return self._search(claim)
            except Damaged:
                self._warn(f"The index of {self._folder} is damaged, and is being built again.")
                self._store.discard()
                return self._search(claim)

    def _search(self, claim: str) -> list[Match]:
        with self._store.connection() as database:

            def empty() -> bool:
                return database.execute("SELECT 1 FROM passages LIMIT 1").fetchone() is None

            if self._updated is None:
                verify(database)
            if self._updated is None or time.monotonic() - self._updated >= SECONDS_FRESH or empty():
                self._tell(update(database, self._folder))
                self._own_names = [name for (name,) in database.execute("SELECT name FROM files") if self._is_own(name)]
                self._updated = time.monotonic()
            if empty():
                raise InputError(
                    f"{self._folder} holds no document that can be read ({', '.join(SUFFIXES)}). Name another folder."
                )
            statement = "SELECT id FROM files WHERE name = ?"
            own = [owner for name in self._own_names for (owner,) in database.execute(statement, [name])]
            return passages.search(database, claim, without=own)

    def _is_own(self, name: bytes) -> bool:
        for file in self._own_files:
            with suppress(OSError):
                if file.samefile(self._folder / os.fsdecode(name)):
                    return True
        return False

    def _tell(self, problems: list[Problem]) -> None:
        for problem in problems:
            if problem not in self._told:
                self._warn(f"{self._folder / problem.name} {problem.message}.")
        self._told = set(problems)
        # A server's callers get these, so they do not say where the folder lies.
        self._skipped = [
            f"{os.fsencode(name).decode(errors='backslashreplace') or 'The folder'} {message}."
            for name, message, loses_text in problems
            if loses_text
        ]
