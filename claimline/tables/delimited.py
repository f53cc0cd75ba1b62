"""CSV and TSV, whatever the separator."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from claimline.errors import InputError
from claimline.tables.header import Header, likeliest_header
from claimline.tables.lines import lines_of
from claimline.tables.rows import Record, Source, TableRow, as_text
from claimline.text.files import TITLE_ROWS, delimited_header, refuse_swallowed_rows, unclosed_quote

_HEAD_CHARACTERS = 1 << 16
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*(?:\de[+-]?\d+)?%?\s*")


def read_delimited(source: Source) -> Iterator[TableRow]:
    lines = lines_of(source)
    head = _head(lines)
    if not "".join(head).strip():
        return
    if not (found := delimited_header("".join(head), list(source.needed), source.wanted)):
        guesses = ([cell.strip(' "') for cell in re.split(r"[\t,;|]", line.strip())] for line in head if line.strip())
        raise source.lacks(likeliest_header(islice(guesses, TITLE_ROWS), source))
    (dialect, start), cells = found
    header, rest = Header(cells, source), chain(head, lines)
    for _ in islice(csv.reader(rest, **dialect), start):
        pass
    for number, cells, error in _split(rest, dialect, start + 1, header.width, source.path):
        if not error and any(cell.strip() for cell in cells[header.width :]):
            error = (
                f"found {len(cells)} columns, and the header has {header.width}. "
                "Put quotes around any cell that holds the separator."
            )
        if not header.repeats_in(cells):
            yield TableRow(number, header.record(cells, ""), error)


def write_delimited(path: Path, rows: Iterable[Record], columns: Sequence[str], *, separator: str) -> None:
    # The byte-order mark makes Excel read the file as UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def _head(lines: Iterator[str]) -> list[str]:
    """Enough whole lines to hold the header."""
    head, length = [], 0
    for line in lines:
        head.append(line)
        if (length := length + len(line)) > _HEAD_CHARACTERS:
            break
    return head


def _split(
    lines: Iterator[str], dialect: dict[str, Any], first: int, width: int, path: Path
) -> Iterator[tuple[int, list[str], str | None]]:
    """A misplaced quote spoils one row if it closes in its line. Otherwise no later row can be told from a cell."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader, separator = csv.reader(noted(), strict=True, **dialect), dialect["delimiter"]
    for number in count(first):
        taken.clear()
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise InputError(f"{path}, row {number}: {unclosed_quote(error)}") from None
            # Many programs write TSV with no quoting, and a claim often begins with a quotation.
            cells = taken[0].rstrip("\n").split(separator)
            problem = None if separator == "\t" and len(cells) == width else unclosed_quote(error)
        if separator == "\t":
            refuse_swallowed_rows(cells, width, f"{path}, row {number}")
        yield number, cells, problem


def _cell(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
