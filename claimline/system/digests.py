import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest(*values: object) -> str:
    """Hash values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest({path.relative_to(folder).as_posix(): file_digest(path) for path in files})


def fraction(text: str) -> float:
    """Place a text in [0, 1), evenly and for good."""
    return int(digest(text)[:12], 16) / 16**12


def subsample(ids: Iterable[str], size: int | None) -> list[str]:
    """The ids with the smallest hashes, so that the choice depends neither on row order nor on a seed."""
    return sorted(ids, key=fraction)[:size]
