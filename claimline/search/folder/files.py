"""Which files a folder holds, and what they say."""

import os
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from claimline.documents.content import Content, Unreadable
from claimline.documents.html import read_html
from claimline.documents.pdf import read_pdf
from claimline.documents.plain import read_markdown, read_plain
from claimline.errors import InputError

MAX_FILES = 200_000

_READERS_AND_MEBIBYTES = {
    ".txt": (read_plain, 20),
    ".md": (read_markdown, 20),
    ".markdown": (read_markdown, 20),
    ".html": (read_html, 20),
    ".htm": (read_html, 20),
    ".pdf": (read_pdf, 200),
}
SUFFIXES = ", ".join(_READERS_AND_MEBIBYTES)


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    """By a file's path within the folder. Any write, replacement or change of permissions gives a new stamp."""
    problems: list[str] = field(default_factory=list)


def list_files(folder: Path) -> Listing:
    listing, others = Listing(), Counter[str]()
    for count, path in enumerate(_walk(folder, listing.problems), 1):
        if count > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Name a folder within it.")
        if path.suffix.lower() not in _READERS_AND_MEBIBYTES:
            others[path.suffix.lower() or "with no suffix"] += 1
            continue
        try:
            status = path.stat()
        except OSError as error:
            listing.problems.append(cannot_open(path, error))
            continue
        if stat.S_ISREG(status.st_mode):
            name = path.relative_to(folder).as_posix()
            listing.stamps[name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        else:
            listing.problems.append(f"{path} is left out: it is not an ordinary file.")
    if others:
        kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in others.most_common(10))
        listing.problems.append(f"{folder}: files of other kinds are left out ({kinds}). Save them as text or PDF.")
    return listing


def read_file(path: Path) -> Content:
    read, mebibytes = _READERS_AND_MEBIBYTES[path.suffix.lower()]
    if path.stat().st_size > mebibytes << 20:
        raise Unreadable(f"it is larger than the limit of {mebibytes} MiB. Split it")
    return read(path.read_bytes())


def cannot_open(path: Path, error: OSError) -> str:
    return f"{path} is left out: it cannot be read ({error.strerror}). Check the path and its permissions."


def _walk(folder: Path, problems: list[str]) -> Iterator[Path]:
    """Without hidden files. Links are followed, and no folder is entered twice."""

    def failed(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise InputError(f"{folder} cannot be read ({error.strerror}). Check the path and its permissions.")
        problems.append(cannot_open(Path(error.filename), error))

    entered = set()
    for parent, folders, names in os.walk(folder, onerror=failed, followlinks=True):
        if (real := os.path.realpath(parent)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
