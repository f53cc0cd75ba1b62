"""Equal files that never change are stored once, as read-only hard links. Where there are no links, they are copies.

Each link is a whole file to any reader, and the file system frees it with the last one, so no list of them is kept.
"""

import filecmp
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from claimline.system.atomic_files import replacing

AFFECTS_RESULTS = False

_LEAST_BYTES = 100_000
_READ_ONLY = 0o444
# Windows cannot remove a read-only link without making every other one writable.
_CAN_SHARE = os.name != "nt"


def files_in(*places: Path) -> list[Path]:
    paths = (path for place in places for path in (place, *sorted(place.rglob("*"))))
    return [path for path in paths if path.is_file() and not path.is_symlink()]


def is_large(path: Path) -> bool:
    return path.is_file() and path.stat().st_size >= _LEAST_BYTES


class SharedFiles:
    def __init__(self, files: Iterable[Path] = ()) -> None:
        """Nothing may write to `files`. Of equal ones, the first is shared."""
        self._by_size: dict[int, dict[tuple[int, int], Path]] = defaultdict(dict)
        for file in files:
            with suppress(FileNotFoundError):
                self._note(file)

    def put(self, source: Path, target: Path) -> None:
        """Never as a link to `source`, which its owner may go on to change."""
        if not ((twin := self._twin(source)) and link(twin, target)):
            with replacing(target) as partial:
                shutil.copyfile(source, partial)
        self._note(target)

    def repeats(self, files: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
        """Each large file that is a copy of a known or an earlier one, after that one."""
        for file in filter(is_large, files):
            if (twin := self._twin(file)) is None:
                self._note(file)
            elif not twin.samefile(file) and twin.stat().st_dev == file.stat().st_dev:
                yield twin, file

    def _note(self, file: Path) -> None:
        found = file.stat()
        self._by_size[found.st_size].setdefault((found.st_dev, found.st_ino), file)

    def _twin(self, file: Path) -> Path | None:
        """By its bytes and not by a recorded digest, so that a damaged file is never passed on."""
        for known in self._by_size[file.stat().st_size].values():
            with suppress(OSError):
                if known.samefile(file) or filecmp.cmp(known, file, shallow=False):
                    return known
        return None


def link(twin: Path, target: Path) -> bool:
    """Whether `target` is now another name of `twin`. If not, it is as it was."""
    if _CAN_SHARE:
        with suppress(OSError):
            with replacing(target) as partial:
                os.link(twin, partial)
                partial.chmod(_READ_ONLY)
            return True
    return False


class Space:
    """What removing files would free. A shared one counts with the last of its links."""

    def __init__(self) -> None:
        self._links_gone: Counter[tuple[int, int]] = Counter()

    def freed_by(self, files: Iterable[Path]) -> int:
        size = 0
        for found in map(Path.stat, files):
            self._links_gone[inode := (found.st_dev, found.st_ino)] += 1
            size += found.st_size * (self._links_gone[inode] == found.st_nlink)
        return size
