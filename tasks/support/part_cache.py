"""What a stage made of a part of its input, kept in the cache. New claims come last, so earlier parts stay the same."""

import hashlib
from collections.abc import Callable
from io import BytesIO
from typing import TypeVar

import pandas as pd
import pyarrow as pa

from claimline.inference.cache import RowCache
from claimline.system.digests import digest
from claimline.tasks.support.code import STORE

Made = TypeVar("Made")


class PartCache:
    def __init__(self, *basis: object) -> None:
        """`basis` is all that the results depend on besides their parts, as values that JSON can hold."""
        self._basis, self._cache = digest(basis), RowCache(STORE / "cache")

    def value(self, make: Callable[[], Made], *parts: object) -> Made:
        """Each of `parts` is a table, or a value that JSON can hold."""
        key = digest(self._basis, [_table_digest(part) if isinstance(part, pd.DataFrame) else part for part in parts])
        if (made := self._cache.get(key)) is None:
            made = make()
            self._cache.update({key: made})
        return made

    def table(self, make: Callable[[], pd.DataFrame], *parts: object) -> pd.DataFrame:
        """Kept as Parquet, which is smaller than a pickle and outlasts a version of pandas."""
        return pd.read_parquet(BytesIO(self.value(lambda: make().to_parquet(index=False), *parts)))


def _table_digest(table: pd.DataFrame) -> str:
    # Taken row by row, or a slice of a longer table would carry bytes of its neighbours.
    copied = pa.Table.from_pandas(table, preserve_index=False).take(pa.array(range(len(table)), pa.int64()))
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, copied.schema.remove_metadata()) as writer:
        writer.write_table(copied)
    return hashlib.sha256(stream.getvalue()).hexdigest()
