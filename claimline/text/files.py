"""Read text, JSON and delimited files, and turn every way in which that fails into a message."""

import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from claimline.errors import InputError

T = TypeVar("T")
Row = tuple[int, list[str]]
# JSON can spell half a character, which no table can hold. Pydantic refuses one only in a string with a constraint.
Text = Annotated[str, Field(max_length=1 << 30)]

MAX_FILE_BYTES = 1 << 30
TITLE_ROWS = 50
JSON_FORM = "A .json file holds one value, with no comments; one object a line is .jsonl."
LINES_FORM = "A .jsonl file holds one whole object a line, with no comments; one list of objects is .json."
_SEPARATORS = "\t,;|"
_DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)

csv.field_size_limit(MAX_FILE_BYTES)


def require_within_limit(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of 1 GiB. Split it into smaller files.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        require_within_limit(path.stat().st_size, str(path))
        yield
    except FileNotFoundError:
        raise InputError(f"{path} is missing. Put the file there, or correct the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except _DAMAGE as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"{path} is cut short or damaged ({cause}). Replace it with a whole copy.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path and its permissions.") from None


def decode(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()


def read_text(path: Path) -> str:
    with reading(path):
        content = path.read_bytes()
        text = decode(gzip.decompress(content) if path.suffix.lower() == ".gz" else content)
    if not text.strip():
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    return text


def invalid_json(cause: str, position: int, form: str) -> str:
    return (
        f"not valid JSON ({cause.removesuffix(' at')} at character {position + 1:,}). "
        f"{form} If the file is cut short, replace it with a whole copy."
    )


def _parse_json(text: str, shape: TypeAdapter[T], where: str, form: str) -> T:
    try:
        return shape.validate_python(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"{where}: {invalid_json(error.msg, error.pos, form)}") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", item {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        raise InputError(f"{where}{place}: {first['msg']}. Correct it, or check that this is the right file.") from None


def read_json(path: Path, shape: type[T]) -> T:
    return _parse_json(read_text(path), TypeAdapter(shape), str(path), JSON_FORM)


def read_json_lines(path: Path, shape: type[T]) -> list[tuple[int, T]]:
    return json_lines(read_text(path), str(path), shape)


def json_lines(text: str, name: str, shape: type[T]) -> list[tuple[int, T]]:
    adapter, lines = TypeAdapter(shape), enumerate(text.split("\n"), 1)
    return [(row, _parse_json(line, adapter, f"{name}, row {row}", LINES_FORM)) for row, line in lines if line.strip()]


def fixed_rows(text: str, name: str, *, width: int, quoted: bool = True) -> list[Row]:
    """The rows of a table that has no header and `width` columns."""
    quoting = {} if quoted else {"quoting": csv.QUOTE_NONE}
    dialects = [{"delimiter": separator, **quoting} for separator in _SEPARATORS]
    fitting = (dialect for dialect in dialects if any(_fits(cells, width) for cells in _first_rows(text, dialect)))
    rows = _rows(text, name, next(fitting, dialects[0]))
    titles = next((index for index, (_, cells) in enumerate(rows) if _filled(cells) > 1), 0)
    for row, cells in rows[titles:]:
        if not _fits(cells, width):
            raise InputError(
                f"{name}, row {row}: found {len(cells)} columns, expected {width}. "
                "The file is cut short or in another format: replace it with the published one."
            )
    return [(row, cells[:width]) for row, cells in rows[titles:]]


def headed_rows(text: str, name: str, *, required: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The header and rows of a table, whatever its separator and whatever stands above the header."""
    if not (found := delimited_header(text, required)):
        raise InputError(
            f"{name}: no header row names the column{'s' * (len(required) > 1)} {', '.join(required)}. "
            f"The file begins with {text.strip().splitlines()[0][:80]!r}. Add the header, or rename the column."
        )
    (dialect, start), header = found
    rows = [(row, cells) for row, cells in _rows(text, name, dialect) if row > start]
    for row, cells in rows:
        if dialect["delimiter"] == "\t":
            refuse_swallowed_rows(cells, len(header), f"{name}, row {row}")
    return header, rows


def delimited_header(
    text: str, required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[tuple[dict[str, Any], int], list[str]] | None:
    """The header, with the dialect in which it reads as one and its row's number."""
    dialects = [{"delimiter": separator, "skipinitialspace": separator != "\t"} for separator in _SEPARATORS]
    rows = (((dialect, row), cells) for dialect in dialects for row, cells in enumerate(_first_rows(text, dialect), 1))
    return best_header(rows, required, optional)


def best_header(
    rows: Iterable[tuple[T, list[str]]], required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[T, list[str]] | None:
    """The first row that names the most columns. A title may be a column's name, and is then alone in its row."""

    def rank(row: tuple[T, list[str]]) -> tuple[int, bool]:
        return len(set(optional) & set(map(column_name, row[1]))), _filled(row[1]) > 1

    return max((row for row in rows if set(required) <= set(map(column_name, row[1]))), key=rank, default=None)


def column_name(cell: str) -> str:
    return cell.replace("\ufeff", "").replace("\u200b", "").strip().casefold()


def refuse_swallowed_rows(cells: list[str], width: int, where: str) -> None:
    """Refuse a row of a TSV file that, with its quotes ignored, is several rows of the table's width."""
    tabs = [line.count("\t") for line in "\t".join(cells).split("\n") if line.strip()]
    if width > 1 and len(tabs) > 1 and set(tabs) == {width - 1}:
        raise InputError(
            f"{where}: a cell opens a quote that closes only in a later row. "
            'Remove the quote, or put the cell in quotes and write each " inside it as "".'
        )


def unclosed_quote(error: csv.Error) -> str:
    return (
        f"a quoted cell does not close properly ({error}). "
        'If the file is cut short, replace it; otherwise write each " inside a quoted cell as "".'
    )


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fits(cells: list[str], width: int) -> bool:
    """A spreadsheet may save empty columns after the last."""
    return len(cells) >= width and not _filled(cells[width:])


def _first_rows(text: str, dialect: Mapping[str, Any]) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from islice(csv.reader(io.StringIO(text), **dialect), TITLE_ROWS)


def _rows(text: str, name: str, dialect: Mapping[str, Any]) -> list[Row]:
    rows: list[Row] = []
    row = 0
    try:
        for row, cells in enumerate(csv.reader(io.StringIO(text), strict=True, **dialect), 1):
            if _filled(cells):
                rows.append((row, cells))
    except csv.Error as error:
        raise InputError(f"{name}, row {row + 1}: {unclosed_quote(error)}") from None
    return rows
