"""The rows that a person has let out of quarantine, and so vouches for."""

import json
from collections.abc import Set
from pathlib import Path

from claimline.system.atomic_files import write_if_changed
from claimline.text.files import read_json

_FILE = Path("data/released.json")


def released_rows(workspace: Path) -> set[str]:
    return set(read_json(workspace / _FILE, list[str])) if (workspace / _FILE).is_file() else set()


def note_released(workspace: Path, rows: Set[str]) -> None:
    write_if_changed(workspace / _FILE, json.dumps(sorted(released_rows(workspace) | rows)) + "\n")
