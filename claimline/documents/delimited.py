"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from claimline.documents.blocks import Place, Row, Table
from claimline.documents.content import Content, Unreadable, require_few_cells
from claimline.documents.grids import is_figure
from claimline.documents.plain import decoded
from claimline.documents.segments import content_of
from claimline.text.files import TITLE_ROWS, unclosed_quote

_SEPARATORS = "\t;|,"
_NAMED_SEPARATOR = re.compile(r"sep=([^\r\n\"])\r?\n", re.IGNORECASE)
_ROWS_NAMED = 10


def read_delimited(content: bytes) -> Content:
    text = decoded(content)
    named = _NAMED_SEPARATOR.match(text)
    text = text[named.end() :] if named else text
    separator = named[1] if named else max(_SEPARATORS, key=lambda each: _usual_width(text, each)[1])
    width, _ = _usual_width(text, separator)
    rows = _rows(text, separator, width)
    # An unquoted separator, as in 4,000, puts the cells after it under the wrong names.
    names = (row.cells for row in rows if len(row.cells) > 1 and not any(map(is_figure, row.cells)))
    width = max(map(len, names), default=0) or max(len(row.cells) for row in [Row([]), *rows])
    too_wide = [number for number, row in enumerate(rows, 1) if any(row.cells[width:])]
    listed = ", ".join(map(str, too_wide[:_ROWS_NAMED])) + ", …" * (len(too_wide) > _ROWS_NAMED)
    left_out = (
        f"is read without the rows that have more cells than its header ({listed}). "
        f"Put quotes around a cell that holds {separator!r}"
    )
    table = Table(_without_margin([row for row in rows if not any(row.cells[width:])]))
    return replace(content_of([table]), left_out=(left_out,) * bool(too_wide))


def _rows(text: str, separator: str, width: int) -> list[Row]:
    rows: list[Row] = []
    size = 0
    try:
        for number, cells in enumerate(_reader(text, separator, strict=True), 1):
            require_few_cells(size := size + len(cells))
            _refuse_swallowed_rows(cells, separator, width, number)
            rows.append(Row([" ".join(cell.split()) for cell in cells], Place(f"row {number}")))
    except csv.Error as error:
        cause = unclosed_quote(error).removesuffix(".")
        raise Unreadable(f"it has a fault in row {len(rows) + 1}: {cause}") from None
    return rows


def _reader(text: str, separator: str, *, strict: bool = False) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _usual_width(text: str, separator: str) -> tuple[int, int]:
    """The most common number of cells in a row, and how many of the first rows have it."""
    widths = Counter[int]()
    with suppress(csv.Error):
        widths.update(len(cells) for cells in islice(_reader(text, separator), TITLE_ROWS) if len(cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _refuse_swallowed_rows(cells: list[str], separator: str, width: int, number: int) -> None:
    """A row that, with its quotes ignored, is several rows of the table's width."""
    lines = separator.join(cells).splitlines()
    if width > 1 and len(lines) > 1 and {line.count(separator) for line in lines} == {width - 1}:
        raise Unreadable(f"it opens a quote in row {number} that closes only in a later row. Remove the quote")


def _without_margin(rows: list[Row]) -> list[Row]:
    """A table may start in any column."""
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows if any(row.cells)), default=0)
    return [Row(row.cells[margin:], row.place) for row in rows]
