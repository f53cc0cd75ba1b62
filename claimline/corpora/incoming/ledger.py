"""The files of data/incoming, and the ledger of their order of arrival and of their quarantined rows."""

from collections.abc import Iterable, Set
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from claimline.errors import InputError
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import file_digest
from claimline.system.migrations import Migrations, Values, replace_upgraded
from claimline.text.files import read_json
from claimline.text.yaml import validated

INCOMING = Path("data/incoming")
REVIEWS = INCOMING / "reviews.jsonl"
LEDGER = Path("data/batches.json")
MIGRATIONS = Migrations[Values]()
PASSED_OVER = (".*", "~$*", "__macosx", "*.part", "*.partial", "*.tmp", "*.crdownload", "*.db", "*.ini")


class Held(BaseModel):
    """The rows of one file that came with a version which did not become champion."""

    file: str
    version: int
    reason: str
    rows: list[str]
    """Their digests: a renamed copy stays out, and a re-rated or an added row comes in."""


class Ledger(BaseModel):
    format: int = MIGRATIONS.current
    arrived: dict[str, str] = {}
    """Each file's SHA-256, the oldest file first."""
    quarantined: list[Held] = []

    @classmethod
    def read(cls, workspace: Path) -> "Ledger":
        return cls._read(workspace / LEDGER)[0]

    def write(self, workspace: Path) -> None:
        save = replace_upgraded if self._read(workspace / LEDGER)[1] else write_if_changed
        save(workspace / LEDGER, self.model_dump_json(indent=1) + "\n")

    @classmethod
    def _read(cls, path: Path) -> tuple["Ledger", bool]:
        """And whether the file is of an earlier format."""
        values = read_json(path, dict[str, Any]) if path.is_file() else {}
        upgraded = MIGRATIONS.upgrade(values, path, InputError)
        return validated(cls, values, path), upgraded

    def in_order(self, folder: Path) -> list[str]:
        """A file keeps its first place when it is edited. Files that arrive together go by their time of change."""
        present = {name: path.stat().st_mtime for name, path in _batch_files(folder)}
        new = sorted(present.keys() - self.arrived.keys(), key=lambda name: (present[name], name))
        return [*(name for name in self.arrived if name in present), *new]

    def with_arrivals(self, folder: Path) -> Self:
        return self.model_copy(update={"arrived": {name: file_digest(folder / name) for name in self.in_order(folder)}})

    def holding(self, batches: Iterable[Held]) -> Self:
        held = {row for batch in self.quarantined for row in batch.rows}
        return self.model_copy(update={"quarantined": [*self.quarantined, *without_rows(batches, held)]})

    def releasing(self, rows: Set[str]) -> Self:
        return self.model_copy(update={"quarantined": without_rows(self.quarantined, rows)})


def without_rows(batches: Iterable[Held], rows: Set[str]) -> list[Held]:
    rest = (batch.model_copy(update={"rows": [row for row in batch.rows if row not in rows]}) for batch in batches)
    return [batch for batch in rest if batch.rows]


def _batch_files(folder: Path) -> Iterable[tuple[str, Path]]:
    """Not the files that a file manager, a spreadsheet or an unfinished copy leaves."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        hidden = any(fnmatchcase(part.lower(), pattern) for part in name.parts for pattern in PASSED_OVER)
        if path.is_file() and not (hidden or path.stem.lower() == "readme"):
            yield name.as_posix(), path
