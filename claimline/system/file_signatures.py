"""Tell whether files have changed without reading them, as git's index does."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

_SECOND = 10**9
# How long a file system may give the same time to successive writes. FAT counts in twos of seconds.
_FINE_TICK, _COARSE_TICK = _SECOND // 20, 2 * _SECOND


@dataclass(frozen=True)
class Signature:
    digest: str
    racy_until: int
    """Until this time, in nanoseconds, a file could be written again and keep its signature."""


def signature_of(paths: Iterable[str | Path], *, without: str = "") -> Signature:
    """Of files and of all within folders. The inode's time of change shows an edit whose mtime was put back."""
    total, racy_until = hashlib.sha256(), 0
    seen: set[tuple[int, int]] = set()
    for root in paths:
        for path, found in _walk(Path(root), without, seen):
            if found is None or stat.S_ISDIR(found.st_mode):
                # Not a folder's times, which a passing temporary file moves.
                facts: tuple[int, ...] = (found.st_mode,) if found else ()
            else:
                facts = (found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)
                tick = _FINE_TICK if found.st_ctime_ns % _SECOND else _COARSE_TICK
                racy_until = max(racy_until, found.st_ctime_ns + tick)
            total.update(os.fsencode(f"{path}\0{facts}\0"))
    return Signature(total.hexdigest(), racy_until)


def outwait(signature: Signature) -> bool:
    """Until any further write must change the signature. False if a file's clock is too far ahead to wait for."""
    remaining = signature.racy_until - time.time_ns()
    if remaining > _COARSE_TICK:
        return False
    time.sleep(max(remaining, 0) / _SECOND)
    return True


def _walk(root: Path, without: str, seen: set[tuple[int, int]]) -> Iterator[tuple[Path, os.stat_result | None]]:
    """Follows links, and enters each folder once."""
    waiting = [root]
    while waiting:
        path = waiting.pop()
        try:
            found = path.stat()
            if stat.S_ISDIR(found.st_mode) and (found.st_dev, found.st_ino) not in seen:
                seen.add((found.st_dev, found.st_ino))
                waiting += sorted((child for child in path.iterdir() if child.name != without), key=str)
        except OSError:
            yield path, None
        else:
            yield path, found
