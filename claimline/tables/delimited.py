"""CSV and TSV, whatever the separator."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from claimline.errors import InputError
from claimline.tables.header import Header, likeliest_header
from claimline.tables.lines import lines_of
from claimline.tables.misquoting import Shape, may_read_as_misquoted
from claimline.tables.rows import Record, Source, TableRow, as_text
from claimline.text.files import TITLE_ROWS, column_name, delimited_header, unclosed_quote

SEPARATORS = {".csv": ",", ".tsv": "\t"}

_HEAD_CHARACTERS = 1 << 16
_TEXTS = ("claim", "evidence")
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*(?:\de[+-]?\d+)?%?\s*")


class DelimitedTable:
    def __init__(self, source: Source) -> None:
        self.path, lines = source.path, lines_of(source)
        head = _head(lines)
        (self._dialect, self._header_row), cells = _find_header(head, source)
        self._header, self._separator = Header(cells, source), self._dialect["delimiter"]
        reader = csv.reader(head, **self._dialect)
        title_lines = max((reader.line_num for _ in islice(reader, self._header_row - 1)), default=0)
        next(reader)
        header, body = "".join(head[title_lines : reader.line_num]), head[reader.line_num :]
        self._titles = list(csv.reader(head[:title_lines], delimiter=self._separator))
        self._lines = chain(body, lines)
        texts = {number - 1 for name in _TEXTS if (number := self._header.number_of(source.columns.get(name, name)))}
        self._shape = Shape(self._separator, header, len(cells), _first_rows(body, self._dialect), texts)

    def rows(self) -> Iterator[TableRow]:
        """They can be read once."""
        for number, cells, error in self._split():
            if not self._header.repeats_in(cells):
                yield TableRow(number, self._header.record(cells, ""), error)

    def write(self, path: Path, rows: Iterable[TableRow], columns: Sequence[str]) -> None:
        """With this table's separator, title rows and header. A lone column shows no separator."""
        separator = self._separator if self._header.width > 1 else SEPARATORS[self.path.suffix.lower()]
        above = [*self._titles, [self._header.as_given(name) for name in columns]]
        lines = (([record.get(name) for name in columns], not error) for _, record, error in rows)
        _write(path, chain(((cells, False) for cells in above), lines), separator)

    def _split(self) -> Iterator[tuple[int, list[str], str | None]]:
        """A misplaced quote spoils one row if it closes in its line. Otherwise no later row can be told from a cell."""
        taken: list[str] = []

        def noted() -> Iterator[str]:
            for line in self._lines:
                taken.append(line)
                yield line

        reader = csv.reader(noted(), strict=True, **self._dialect)
        for number in count(self._header_row + 1):
            taken.clear()
            try:
                cells, problem = next(reader), None
            except StopIteration:
                return
            except csv.Error as error:
                if len(taken) > 1 or taken[0].count('"') % 2:
                    raise InputError(f"{self.path}, row {number}: {unclosed_quote(error)}") from None
                # Many programs write TSV with no quoting, and a claim often begins with a quotation.
                cells = taken[0].rstrip("\n").split(self._separator)
                is_unquoted = self._separator == "\t" and len(cells) == self._header.width
                problem = None if is_unquoted else unclosed_quote(error)
            text = "".join(taken)
            if self._shape.swallows_rows(cells, text):
                raise InputError(
                    f"{self.path}, row {number}: a cell opens a quote that closes only in a later row, so that "
                    f"{len(taken):,} lines read as one row. Remove the quote, or put the cell in quotes and write each "
                    '" inside it as "". If they are one row, put every cell of it in quotes.'
                )
            yield number, cells, problem or self._shape.split_cell(cells, text)


def read_delimited(source: Source) -> Iterator[TableRow]:
    return DelimitedTable(source).rows()


def write_delimited(path: Path, rows: Iterable[Record], columns: Sequence[str], *, separator: str) -> None:
    lines = (([row.get(name) for name in columns], True) for row in rows)
    _write(path, chain([(columns, True)], lines), separator)


def _head(lines: Iterator[str]) -> list[str]:
    """Enough whole lines to hold the header."""
    head, length = [], 0
    for line in lines:
        head.append(line)
        if (length := length + len(line)) > _HEAD_CHARACTERS:
            break
    return head


def _find_header(head: list[str], source: Source) -> tuple[tuple[dict[str, Any], int], list[str]]:
    if not "".join(head).strip():
        raise source.holds_no_rows()
    if found := delimited_header("".join(head), list(source.needed), source.wanted):
        return found
    guesses = ([cell.strip(' "') for cell in re.split(r"[\t,;|]", line.strip())] for line in head if line.strip())
    guess = likeliest_header(islice(guesses, TITLE_ROWS), source)
    if set(source.needed) <= set(map(column_name, guess)) and any(line.count('"') % 2 for line in head[:TITLE_ROWS]):
        raise InputError(f"{source.path}: a quote in or above the header does not close. Remove it.")
    raise source.lacks(guess)


def _first_rows(lines: list[str], dialect: dict[str, Any]) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, **dialect))
    return rows


def _write(path: Path, rows: Iterable[tuple[Sequence[object], bool]], separator: str) -> None:
    """Each row comes with whether it is sound. Quotes would make a misquoted one pass when it is read again."""
    # The byte-order mark makes Excel read the file as UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        plain = csv.writer(file, delimiter=separator)
        quoted = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        for values, is_sound in rows:
            cells = list(map(_cell, values))
            (quoted if is_sound and may_read_as_misquoted(cells, separator) else plain).writerow(cells)


def unguarded(text: str) -> str:
    """A cell that was written here, as it was before."""
    return text[1:] if text.startswith("'") and _cell(text[1:]) == text else text


def _cell(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
