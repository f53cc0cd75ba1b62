import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from claimline.tables.json_nesting import DECODER, json_row
from claimline.tables.lines import lines_of
from claimline.tables.rows import Record, Source, TableRow, as_json
from claimline.text.files import LINES_FORM, invalid_json


def read_json_lines(source: Source) -> Iterator[TableRow]:
    for number, line in enumerate(lines_of(source), 1):
        if line.strip():
            yield _row(number, line.removeprefix("\ufeff").rstrip())


def write_json_lines(path: Path, rows: Iterable[Record], columns: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(f"{as_json(row)}\n" for row in rows)


def _row(number: int, line: str) -> TableRow:
    try:
        value = DECODER.decode(line)
    except json.JSONDecodeError as error:
        return TableRow(number, {}, invalid_json(error.msg, error.pos, LINES_FORM))
    except ValueError:
        return TableRow(number, {}, "a number is too long. Write it as text.")
    if isinstance(value, dict):
        return json_row(number, value)
    return TableRow(number, {}, f"this is not an object. {LINES_FORM}")
