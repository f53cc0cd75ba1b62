"""Bring a folder's index up to date. A file enters it whole or not at all, so a killed update goes on where it was."""

import os
import time
from pathlib import Path
from sqlite3 import Connection

from claimline.documents.content import Unreadable
from claimline.records import Document
from claimline.search import passages
from claimline.search.folder.files import cannot_open, list_files, read_file
from claimline.system.progress import progress_bar

_SECONDS_A_COMMIT = 1
_PAGES_NAMED = 10


def update(database: Connection, folder: Path) -> list[str]:
    """Returns a message for everything that is left out, whether it was read now or earlier."""
    listing = list_files(folder)
    waiting = dict(listing.stamps)
    for owner, stored, stamp in database.execute("SELECT id, name, stamp FROM files").fetchall():
        if waiting.get(os.fsdecode(stored)) == stamp:
            del waiting[os.fsdecode(stored)]
        else:
            passages.remove(database, owner)
            database.execute("DELETE FROM files WHERE id = ?", [owner])
    committed = time.monotonic()
    with progress_bar(f"indexing ({len(waiting):,})", len(waiting)) as bar:
        for name, stamp in waiting.items():
            try:
                _add(database, name, stamp, *_read(folder, name))
            except OSError as error:
                # Not stored, because the cause may pass while the file stays the same.
                listing.problems.append(cannot_open(folder / name, error))
            if time.monotonic() - committed >= _SECONDS_A_COMMIT:
                database.commit()
                committed = time.monotonic()
            bar.update()
    database.commit()
    problems = database.execute("SELECT name, problem FROM files WHERE problem IS NOT NULL ORDER BY name")
    return [*(f"{folder / os.fsdecode(name)} {problem}." for name, problem in problems), *listing.problems]


def _read(folder: Path, name: str) -> tuple[list[Document], str | None]:
    try:
        content = read_file(folder / name)
    except Unreadable as error:
        return [], f"is left out: {error}"
    documents = content.documents(os.fsencode(name).decode(errors="backslashreplace"))
    if not (scanned := content.scanned_pages):
        return documents, None
    pages = ", ".join(map(str, scanned[:_PAGES_NAMED])) + ", …" * (len(scanned) > _PAGES_NAMED)
    return documents, f"is read without its scanned pages ({pages}). Run OCR on it"


def _add(database: Connection, name: str, stamp: str, documents: list[Document], problem: str | None) -> None:
    row = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", [os.fsencode(name), stamp, problem])
    assert row.lastrowid is not None
    passages.add(database, row.lastrowid, documents)
