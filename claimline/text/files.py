"""Read text, JSON and delimited files, and turn every way in which that fails into a message."""

import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from claimline.errors import InputError

T = TypeVar("T")
Row = tuple[int, list[str]]

MAX_FILE_BYTES = 1 << 30
_SEPARATORS = "\t,;|"
_TITLE_ROWS = 20
_DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)

csv.field_size_limit(MAX_FILE_BYTES)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GiB. Split it into smaller files.")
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
        text = decode(gzip.decompress(content) if path.suffix == ".gz" else content)
    if not text.strip():
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    return text


def parse_json(text: str, shape: TypeAdapter[T], where: str) -> T:
    try:
        return shape.validate_python(json.loads(text))
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1:,})"
        raise InputError(f"{where}: {cause}. If the file is cut short, replace it with a whole copy.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", item {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        raise InputError(f"{where}{place}: {first['msg']}. Correct it, or check that this is the right file.") from None


def read_json(path: Path, shape: type[T]) -> T:
    return parse_json(read_text(path), TypeAdapter(shape), str(path))


def read_json_lines(path: Path, shape: type[T]) -> list[tuple[int, T]]:
    adapter = TypeAdapter(shape)
    lines = enumerate(read_text(path).split("\n"), 1)
    return [(row, parse_json(line, adapter, f"{path}, row {row}")) for row, line in lines if line.strip()]


def fixed_rows(text: str, name: str, *, width: int, quoted: bool = True) -> list[Row]:
    """The rows of a table that has no header and `width` columns."""
    separator = _separator(text, lambda cells: len(cells) == width, quoted) or "\t"
    rows = _rows(text, name, separator, quoted)
    titles = next((index for index, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    for row, cells in rows[titles:]:
        if len(cells) != width:
            raise InputError(
                f"{name}, row {row}: found {len(cells)} columns, expected {width}. "
                "The file is cut short or in another format: replace it with the published one."
            )
    return rows[titles:]


def headed_rows(text: str, name: str, *, required: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The header and rows of a table, whatever its separator and whatever stands above the header."""

    def is_header(cells: list[str]) -> bool:
        return set(required) <= set(map(column_name, cells))

    separator = _separator(text, is_header, True)
    if separator is None:
        raise InputError(
            f"{name}: no header row names the column{'s' * (len(required) > 1)} {', '.join(required)}. "
            f"The file begins with {text.strip().splitlines()[0][:80]!r}. Add the header, or rename the column."
        )
    rows = _rows(text, name, separator, True)
    start = next(index for index, (_, cells) in enumerate(rows) if is_header(cells))
    return rows[start][1], rows[start + 1 :]


def column_name(cell: str) -> str:
    return cell.strip().casefold()


def _reader(text: str, separator: str, quoted: bool, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text), delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE, strict=strict
    )


def _separator(text: str, fits: Callable[[list[str]], bool], quoted: bool) -> str | None:
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            if any(map(fits, islice(_reader(text, separator, quoted, strict=False), _TITLE_ROWS))):
                return separator
    return None


def _rows(text: str, name: str, separator: str, quoted: bool) -> list[Row]:
    rows: list[Row] = []
    row = 0
    try:
        for row, cells in enumerate(_reader(text, separator, quoted, strict=True), 1):
            if any(cell.strip() for cell in cells):
                rows.append((row, cells))
    except csv.Error as error:
        raise InputError(
            f"{name}, row {row + 1}: a quoted cell does not close properly ({error}). "
            'If the file is cut short, replace it; otherwise write each " inside a quoted cell as "".'
        ) from None
    return rows
