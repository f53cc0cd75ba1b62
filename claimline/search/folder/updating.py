"""Bring a folder's index up to date. A file enters it whole or not at all, so a killed update goes on where it was."""

import json
import os
import time
from pathlib import Path
from sqlite3 import Connection

from claimline.documents.content import Unreadable
from claimline.documents.places import PlacedDocument
from claimline.documents.reader import read_file
from claimline.search import passages
from claimline.search.folder.files import Problem, cannot_open, list_files
from claimline.search.own_results import holds_results
from claimline.system.progress import progress_bar

_SECONDS_A_COMMIT = 1


def update(database: Connection, folder: Path) -> list[Problem]:
    """Returns everything that is left out or needs a warning, whether it was read now or earlier."""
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
                listing.problems.append(cannot_open(name, error))
            if time.monotonic() - committed >= _SECONDS_A_COMMIT:
                database.commit()
                committed = time.monotonic()
            bar.update()
    database.commit()
    kept = database.execute("SELECT problems FROM files WHERE problems != '[]' ORDER BY name")
    return [*(Problem(*each) for (problems,) in kept for each in json.loads(problems)), *listing.problems]


def _read(folder: Path, name: str) -> tuple[list[PlacedDocument], list[Problem]]:
    try:
        content = read_file(folder / name)
    except Unreadable as error:
        return [], [Problem(name, f"is left out: {error}")]
    if holds_results(content):
        return [], [Problem(name, "is left out: it holds Claimline's own results", loses_text=False)]
    problems = [Problem(name, each) for each in content.left_out]
    problems += [Problem(name, each, loses_text=False) for each in content.notices]
    return content.documents(os.fsencode(name).decode(errors="backslashreplace")), problems


def _add(database: Connection, name: str, stamp: str, documents: list[PlacedDocument], problems: list[Problem]) -> None:
    row = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", [os.fsencode(name), stamp, json.dumps(problems)])
    assert row.lastrowid is not None
    passages.add(database, row.lastrowid, documents)
