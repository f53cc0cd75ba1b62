"""Tables that users bring and take away, in any of six formats."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from claimline.errors import InputError
from claimline.system.atomic_files import replacing
from claimline.tables.delimited import SEPARATORS, DelimitedTable, read_delimited, write_delimited
from claimline.tables.excel_editing import write_workbook
from claimline.tables.excel_reading import WorkbookTable, read_excel
from claimline.tables.excel_writing import require_excel_holds, write_excel, write_macro_enabled
from claimline.tables.json_lines import read_json_lines, write_json_lines
from claimline.tables.json_list import read_json_list, write_json_list
from claimline.tables.parquet import read_parquet, write_parquet
from claimline.tables.rows import Record, Source, TableRow, is_blank
from claimline.tables.spool import spooled
from claimline.text.files import column_name, reading

Original = DelimitedTable | WorkbookTable
"""A file that has more to it than its rows, all of which an output of the same kind keeps."""

_WORKBOOKS = (".xlsx", ".xlsm")
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys(_WORKBOOKS, read_excel),
    ".json": read_json_list,
    **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
    ".parquet": read_parquet,
}
_WRITERS: dict[str, Callable[[Path, Iterable[Record], Sequence[str]], None]] = {
    **{suffix: partial(write_delimited, separator=separator) for suffix, separator in SEPARATORS.items()},
    ".xlsx": write_excel,
    ".xlsm": write_macro_enabled,
    ".json": write_json_list,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
}
SUFFIXES = tuple(_WRITERS)


def read_table(path: Path, required: Sequence[str] = ("claim",)) -> list[tuple[int, Record]]:
    """Each row with its number in the file. One unreadable row refuses the file."""
    rows = []
    for number, record, error in stream_table(Source(path, required)):
        if error:
            raise InputError(f"{path}, row {number}: {error}")
        rows.append((number, record))
    return rows


@contextmanager
def open_original(source: Source) -> Iterator[Original | None]:
    """A workbook is read from a copy, so that a later edit to the file cannot part rows from their results."""
    suffix = source.path.suffix.lower()
    original: Original | None = None
    with ExitStack() as stack:
        if suffix in SEPARATORS:
            with reading(source.path):
                original = DelimitedTable(source)
        elif suffix in _WORKBOOKS:
            copy = stack.enter_context(tempfile.TemporaryFile())
            with reading(source.path):
                file = source.path.open("rb")
            with file:
                shutil.copyfileobj(file, copy)
            with reading(source.path):
                original = WorkbookTable(source, copy)
        yield original


def stream_table(source: Source, original: Original | None = None) -> Iterator[TableRow]:
    """The rows that are not empty, under the user's own names. Only the end shows that the whole file is sound."""
    path, wanted = source.path, set(source.wanted)
    if not (read := _READERS.get(path.suffix.lower())):
        raise InputError(f"{path}: cannot read this kind of file. Save it as one of {', '.join(SUFFIXES)}.")
    names: dict[str, None] = {}
    first_error, sound = None, False
    with reading(path):
        for number, record, error in original.rows() if original else read(source):
            if not error and all(map(is_blank, record.values())):
                continue
            keys = [key for name in record if (key := column_name(name)) in wanted]
            if not error and (twice := next((key for key in keys if keys.count(key) > 1), None)):
                error = f"there are two columns named {twice}. Rename one of them."
            names |= dict.fromkeys(record)
            first_error, sound = first_error or (error and f"{path}, row {number}: {error}"), sound or not error
            yield TableRow(number, record, error)
    if not sound:
        raise InputError(first_error) if first_error else source.holds_no_rows()
    if not set(source.needed) <= set(map(column_name, names)):
        raise source.lacks(names)


def text_cells(record: Record) -> dict[str, str]:
    """By the column's name in any spelling. A missing value is blank."""
    return {column_name(name): "" if is_blank(cell) else str(cell).strip() for name, cell in record.items()}


def require_writable(output: Path, *sources: Path, suffixes: Collection[str] = SUFFIXES) -> None:
    if output.suffix.lower() not in suffixes:
        raise InputError(f"{output}: cannot write this kind of file. End its name with one of {', '.join(suffixes)}.")
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"{output} cannot be written. Name a file in a folder that exists.")
    if output.exists() and any(each.exists() and output.samefile(each) for each in sources):
        raise InputError(f"{output} is the input file. Name another, so that your own is kept.")


def require_room(output: Path, rows: Iterable[Record]) -> None:
    """Refuse rows that the output's format cannot hold whole."""
    if output.suffix.lower() in _WORKBOOKS:
        require_excel_holds(output, rows)


def write_rows(path: Path, rows: Iterable[Record], first: Sequence[str] = ()) -> None:
    """The columns `first`, then the others as they appear. The file appears only when it is whole."""
    with spooled(rows) as kept:
        require_room(path, kept)
        with replacing(path) as unfinished:
            _WRITERS[path.suffix.lower()](unfinished, kept, _columns(kept, first))


def add_columns(path: Path, rows: Iterable[TableRow], added: Iterable[Record], original: Original | None) -> None:
    """Write the rows, which must bear being read twice, each with its new cells. A column that is there is replaced."""
    suffix, pairs = path.suffix.lower(), zip(rows, added, strict=True)
    if isinstance(original, WorkbookTable) and suffix in _WORKBOOKS:
        with spooled((row.number, cells) for row, cells in pairs) as numbered, replacing(path) as unfinished:
            write_workbook(unfinished, original, numbered, output=path)
        return
    own = _columns(row.record for row in rows)
    spellings = {column_name(name): name for name in own}
    joined = (
        row._replace(record=row.record | {spellings.get(column_name(name), name): cells[name] for name in cells})
        for row, cells in pairs
    )
    if isinstance(original, DelimitedTable) and suffix == original.path.suffix.lower():
        with spooled(joined) as kept, replacing(path) as unfinished:
            original.write(unfinished, kept, _columns((row.record for row in kept), own))
    else:
        write_rows(path, (row.record for row in joined), first=own)


def _columns(rows: Iterable[Record], first: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys(first) | dict.fromkeys(name for row in rows for name in row))
