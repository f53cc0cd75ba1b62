"""Tables that users bring and take away, in any of five formats."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from claimline.errors import InputError
from claimline.text.files import column_name, headed_rows, read_json, read_json_lines, read_text, reading
from claimline.writing import replacing

Record = dict[str, Any]

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet")
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*%?\s*")


def read_table(path: Path, required: Sequence[str] = ("claim",)) -> list[tuple[int, Record]]:
    """Each row with its number in the file."""
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        rows = read_json_lines(path, Record)
    elif suffix == ".json":
        rows = list(enumerate(read_json(path, list[Record]), 1))
    elif suffix == ".parquet":
        rows = list(enumerate(_read_parquet(path), 1))
    elif suffix in (".csv", ".tsv", ".txt"):
        rows = _read_delimited(path, required)
    else:
        raise InputError(f"{path}: cannot read this kind of file. Save it as one of {', '.join(SUFFIXES)}.")
    if not rows:
        raise InputError(f"{path} holds no rows. Add the claims.")
    if name := next((name for name in required if not has_column(rows, name)), None):
        raise InputError(f"{path} has no column named {name}, only {', '.join(rows[0][1])}. Rename the column.")
    return rows


def text_cells(record: Record) -> dict[str, str]:
    """By the column's name in any spelling. A missing value is blank."""
    return {column_name(name): "" if cell is None else str(cell).strip() for name, cell in record.items()}


def has_column(rows: Sequence[tuple[int, Record]], name: str) -> bool:
    return any(column_name(key) == name for _, record in rows for key in record)


def require_writable(output: Path, source: Path | None = None) -> None:
    if output.suffix.lower() not in SUFFIXES:
        raise InputError(f"{output}: cannot write this kind of file. End its name with one of {', '.join(SUFFIXES)}.")
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"{output} cannot be written. Name a file in a folder that exists.")
    if source and output.exists() and output.samefile(source):
        raise InputError(f"{output} is the input file. Name another, so that your own is kept.")


def write_rows(path: Path, rows: Sequence[Record], first: Sequence[str] = ()) -> None:
    columns = list(dict.fromkeys(name for row in (first, *rows) for name in row))
    suffix = path.suffix.lower()
    with replacing(path) as partial:
        if suffix == ".parquet":
            pq.write_table(pa.table({name: _array([row.get(name) for row in rows]) for name in columns}), partial)
        elif suffix in (".json", ".jsonl"):
            lines = [_json(row) for row in rows]
            text = "\n".join(lines) if suffix == ".jsonl" else "[\n" + ",\n".join(lines) + "\n]"
            partial.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")
        else:
            # The byte-order mark makes Excel read the file as UTF-8.
            with partial.open("w", newline="", encoding="utf-8-sig", errors="backslashreplace") as file:
                writer = csv.writer(file, delimiter="," if suffix == ".csv" else "\t")
                writer.writerow(map(_cell, columns))
                writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def _read_parquet(path: Path) -> list[Record]:
    with reading(path):
        try:
            return pq.read_table(path).to_pylist()
        except (pa.ArrowException, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise InputError(f"{path} is cut short, or is not Parquet. Replace it with a whole copy.") from None


def _read_delimited(path: Path, required: Sequence[str]) -> list[tuple[int, Record]]:
    header, rows = headed_rows(read_text(path), str(path), required=required)
    if repeated := [name for name, count in Counter(map(column_name, header)).items() if name and count > 1]:
        raise InputError(f"{path} has two columns named {repeated[0]}. Rename one of them.")
    for row, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, row {row}: found {len(cells)} columns, and the header has {len(header)}. "
                "Put quotes around any cell that holds the separator."
            )
    names = [name if name.strip() else f"column {number}" for number, name in enumerate(header, 1)]
    return [(row, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))) for row, cells in rows]


def _json(value: object) -> str:
    """JSON has no NaN, so one becomes null."""
    plain = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return json.dumps(plain, ensure_ascii=False)


def _array(values: list[Any]) -> pa.Array:
    """A column that JSON allows and Parquet does not, such as one of several types, is written as text."""
    texts = [value if value is None or isinstance(value, str) else _json(value) for value in values]
    # Arrow would split a text that follows a list into its characters.
    if len({type(value) for value in values if value is not None} - {int}) <= 1:
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            array = pa.array(values)
            pq.write_table(pa.table({"trial": array[:0]}), pa.BufferOutputStream())
            return array
    return pa.array([text and text.encode(errors="backslashreplace").decode() for text in texts])


def _cell(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    text = "" if value is None else _json(value) if isinstance(value, list | dict | bool) else str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
