from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from claimline.errors import InputError
from claimline.tables.header import Header
from claimline.tables.rows import Record, Source, TableRow, as_text, is_blank
from claimline.tables.spool import batches
from claimline.text.files import require_within_limit

_ROWS_AT_ONCE = 1000
_UNFIT = (pa.ArrowException, OSError, OverflowError, TypeError, ValueError)


def read_parquet(source: Source) -> Iterator[TableRow]:
    with source.path.open("rb") as opened:
        try:
            file = pq.ParquetFile(opened, buffer_size=1 << 20, pre_buffer=False)
            sizes = (file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
            require_within_limit(sum(sizes), f"{source.path}, unpacked,")
            header = Header(file.schema_arrow.names, source)
            parts = file.iter_batches(_ROWS_AT_ONCE, use_threads=False)
            rows = (row for part in parts for row in zip(*(column.to_pylist() for column in part.columns), strict=True))
            for number, cells in enumerate(rows, 1):
                yield TableRow(number, header.record(cells, None))
        except (pa.ArrowException, OSError, UnicodeError):
            raise InputError(f"{source.path} is cut short, or is not Parquet. Replace it with a whole copy.") from None


def write_parquet(path: Path, rows: Iterable[Record], columns: Sequence[str]) -> None:
    """A column that JSON allows and Parquet does not, such as one of several types, is written as text."""
    types = _types(rows, columns)
    schema = pa.schema([(as_text(name), types.get(name, pa.string())) for name in columns])
    with pq.ParquetWriter(path, schema) as writer:
        for batch in batches(rows, _ROWS_AT_ONCE):
            arrays = [_array([row.get(name) for row in batch], types.get(name)) for name in columns]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _types(rows: Iterable[Record], columns: Sequence[str]) -> dict[str, pa.DataType]:
    """For each column that has one, the type that holds all its values."""
    types = dict.fromkeys(columns, pa.null())
    # The second pass tries the final type on the rows that came before it was widened.
    for fit in (_widened, _tried):
        for batch in batches(rows, _ROWS_AT_ONCE):
            for name in list(types):
                try:
                    types[name] = fit(types[name], [row.get(name) for row in batch])
                except _UNFIT:
                    del types[name]
    return {name: kind for name, kind in types.items() if kind != pa.null()}


def _widened(known: pa.DataType, values: list[Any]) -> pa.DataType:
    # Arrow would split a text that follows a list into its characters, and cut a time that follows a date.
    if len({float if type(value) is int else type(value) for value in values if value is not None}) > 1:
        raise TypeError
    schemas = [pa.schema([("column", kind)]) for kind in (known, pa.array(values).type)]
    return pa.unify_schemas(schemas, promote_options="permissive").field(0).type


def _tried(known: pa.DataType, values: list[Any]) -> pa.DataType:
    pq.write_table(pa.table({"trial": _array(values, known)[:0]}), trial := pa.BufferOutputStream())
    # Arrow writes a deeper nesting than it reads.
    pq.read_schema(trial.getvalue())
    return known


def _array(values: list[Any], known: pa.DataType | None) -> pa.Array:
    if known is not None:
        return pa.array(values, known)
    texts = [None if is_blank(value) and not isinstance(value, str) else as_text(value) for value in values]
    return pa.array(texts, pa.string())
