"""Which files a folder holds."""

import os
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from claimline.documents import ocr
from claimline.documents.reader import SUFFIXES
from claimline.errors import InputError

MAX_FILES = 200_000


class Problem(NamedTuple):
    name: str
    """A path within the folder, or "" for the folder itself."""
    message: str
    """It follows the name."""
    loses_text: bool = True


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    """By a file's path within the folder. Any write, replacement or change of permissions gives a new stamp."""
    problems: list[Problem] = field(default_factory=list)


def list_files(folder: Path) -> Listing:
    listing, others, has_ocr = Listing(), Counter[str](), ocr.is_installed()
    for count, path in enumerate(_walk(folder, listing.problems), 1):
        if count > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Name a folder within it.")
        if path.suffix.lower() not in SUFFIXES:
            others[path.suffix.lower() or "with no suffix"] += 1
            continue
        name = path.relative_to(folder).as_posix()
        try:
            status = path.stat()
        except OSError as error:
            listing.problems.append(cannot_open(name, error))
            continue
        if stat.S_ISREG(status.st_mode):
            # Scanned pages are read once Tesseract has been installed.
            reading = " ocr" * (has_ocr and path.suffix.lower() == ".pdf")
            listing.stamps[name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}{reading}"
        else:
            listing.problems.append(Problem(name, "is left out: it is not an ordinary file"))
    if others:
        kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in others.most_common(10))
        listing.problems.append(
            Problem("", f"has files of other kinds, which are left out ({kinds}). Save them as text or PDF")
        )
    return listing


def cannot_open(name: str, error: OSError) -> Problem:
    return Problem(name, f"is left out: it cannot be read ({error.strerror}). Check the path and its permissions")


def _walk(folder: Path, problems: list[Problem]) -> Iterator[Path]:
    """Without hidden files. Links are followed, and no folder is entered twice."""

    def failed(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise InputError(f"{folder} cannot be read ({error.strerror}). Check the path and its permissions.")
        problems.append(cannot_open(Path(error.filename).relative_to(folder).as_posix(), error))

    entered = set()
    for parent, folders, names in os.walk(folder, onerror=failed, followlinks=True):
        if (real := os.path.realpath(parent)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
