"""The results of model calls, by content. An entry that is damaged counts as missing, and is computed again."""

import pickle
import shutil
import sqlite3
import sys
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from diskcache import Cache

AFFECTS_RESULTS = False
Found = TypeVar("Found")

_BYTES = 8 << 30


class RowCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._cache: Cache | None = None

    def get(self, key: str) -> Any:
        sealed = self._mended(lambda cache: cache.get(key))
        if isinstance(sealed, bytes) and sealed[:4] == _checksum(key, sealed[4:]):
            return pickle.loads(sealed[4:])
        return None

    def update(self, values: Mapping[str, object]) -> None:
        """All or none, so a kill loses one batch."""

        def write(cache: Cache) -> None:
            with cache.transact():
                for key, value in values.items():
                    content = pickle.dumps(value)
                    cache.set(key, _checksum(key, content) + content)

        self._mended(write)

    def _mended(self, use: Callable[[Cache], Found]) -> Found:
        try:
            return use(self._opened())
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
        print(f"Warning: the cache in {self._folder} was damaged, and starts again empty.", file=sys.stderr)
        self._cache = None
        shutil.rmtree(self._folder, ignore_errors=True)
        return use(self._opened())

    def _opened(self) -> Cache:
        if self._cache is None:
            self._cache = Cache(str(self._folder), size_limit=_BYTES)
        return self._cache


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)
