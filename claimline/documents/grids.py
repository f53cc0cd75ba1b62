"""From a table's cells to rows that carry their column names."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from claimline.documents.blocks import Paragraph, Place, Row, Table, may_be_heading

Cells = Sequence[str | None]

_FIGURE = re.compile(r"[-+\u2212(<>~$£€¥ ]{0,4}\.?\d[\d,. ]{0,24}(?:[%)$£€*]{1,3}| ?[A-Za-z]{1,8})?")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?![\d,.])")
_NO_VALUE = re.compile(r"\W*|n\W?a\W?|none|nil|null|unknown|\W?[a-z]\W?", re.IGNORECASE)
_MOST_HEADER_ROWS = 3
_ROWS_SAMPLED = 30


class NamedRow(NamedTuple):
    cells: list[tuple[str, str]]
    """Those that hold something, each after its column's name, which may be empty."""
    titles: tuple[str, ...]
    """What the table's own lines say above the row: its title, and the label of a group of rows."""
    place: Place
    number: int


def is_figure(cell: str | None) -> bool:
    """A year may well name a column, so it is none."""
    return bool(cell and _FIGURE.fullmatch(cell) and not _YEAR.match(cell))


def named_rows(table: Table) -> Iterator[NamedRow | Paragraph]:
    """A line that stands alone, such as a title or a note, is a paragraph. A sheet may hold several tables."""
    rows = [(number, row) for number, row in enumerate(table.rows, 1) if any(row.cells)]
    names: list[str] | None = None
    header: list[Cells] = []
    titles: list[str] = []
    waiting: list[str] = []
    group, last, header_end, header_rows = "", None, 0, table.header_rows
    for at, (number, row) in enumerate(rows):
        if at < header_end or row.cells in header:
            continue
        after_gap = at > 0 and rows[at - 1][0] < number - 1
        below = rows[at + 1 : at + _ROWS_SAMPLED] if names is None or after_gap or waiting else []
        following = [each.cells for _, each in below]
        if text := _line_in(row.cells, following if names is None and not header_rows else [], names is not None):
            yield Paragraph(text, names is None and may_be_heading(text), [(0, row.place)])
            if may_be_heading(text):
                waiting.append(text)
                opens_group = last is None or after_gap or group or text.endswith(":") or None in row.cells
                group = text if names is not None and opens_group else group
            continue
        if names is None or (last and (after_gap or waiting) and _starts_anew(row.cells, last, bool(waiting))):
            count = _header_rows([row.cells, *following]) if header_rows is None else header_rows
            header = [each.cells for _, each in rows[at : at + min(count, len(rows) - at - 1)]]
            names, titles = _column_names(header, fill=header_rows is None), waiting[-2:]
            group, last, header_end, header_rows, waiting = "", None, at + len(header), None, []
            if header:
                continue
        yield NamedRow(_named(names, row), (*titles, group), row.place, number)
        last, waiting = row.cells, []


def _line_in(cells: Cells, following: Sequence[Cells], has_header: bool) -> str:
    """The text of a row that is no row of the table: a lone cell, or a note in a few cells above the header."""
    filled = [cell for cell in cells if cell]
    if len(filled) == 1:
        spans_columns = not cells[0] and None in cells
        return "" if spans_columns or (has_header and not cells[0]) else filled[0]
    words = list(takewhile(lambda each: not any(map(is_figure, each)), following))
    header = max(words, key=_count, default=[])
    if _count(header) < max(3, max(map(_count, following), default=0) - 1):
        return ""
    # Names that recur in the header are told apart by the row above it.
    names = [cell for cell in header if cell]
    if not cells[0] or following[0][0] in ("", cells[0]) or (header is following[0] and len(set(names)) < len(names)):
        return ""
    if len(filled) == 2 and cells[1]:
        return f"{filled[0].removesuffix(':')}: {filled[1]}"
    heads_figures = header is words[-1] and 1 < len(words) < len(following)
    return " ".join(filled) if len(filled) < _count(header) - (not heads_figures) else ""


def _count(cells: Cells) -> int:
    return sum(map(bool, cells))


def _starts_anew(cells: Cells, last: Cells, after_title: bool) -> bool:
    """Whether a row after a gap names the columns of another table: it has words where there were figures."""
    if any(map(is_figure, cells)) or any(cell and _NO_VALUE.fullmatch(cell) for cell in cells[1:]):
        return False
    under_figures = [cell for cell, above in zip(cells, last, strict=False) if cell and is_figure(above)]
    return bool(under_figures) and (after_title or not any(map(_YEAR.fullmatch, under_figures)))


def _header_rows(rows: Sequence[Cells]) -> int:
    first, *body = rows
    if not body or _holds_pairs(rows):
        return 0
    names_figures = any(cell and not is_figure(cell) and is_figure(under) for cell, under in _over(first, body[0]))
    if first[0] and any(map(is_figure, first[1:])) and not names_figures:
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(body)) and not any(map(is_figure, rows[count])):
        above, row, under = rows[count - 1 : count + 2]
        fills_gap = any(cell and not name for name, cell in _over(above, row)) or (above[0] and not row[0])
        if not (fills_gap and (None in above or any(map(is_figure, under)))):
            break
        count += 1
    return count


def _over(above: Cells, below: Cells) -> list[tuple[str | None, str | None]]:
    return list(zip([*above, *[""] * len(below)], below, strict=False))[1:]


def _holds_pairs(rows: Sequence[Cells]) -> bool:
    """A name and its value in each row, as in a fact box. Unlike a column's, the values are of all sorts."""
    if any(any(cells[2:]) or len(cells) < 2 for cells in rows):
        return False
    values = [cells[1] for cells in rows[1:] if cells[1] and not _NO_VALUE.fullmatch(cells[1])]
    numbers = sum(bool(is_figure(value) or _YEAR.match(value)) for value in values)
    return all((cells[0] or "").endswith(":") for cells in rows) or 0 < numbers < 0.7 * len(values)


def _column_names(header: Sequence[Cells], *, fill: bool) -> list[str]:
    """With `fill`, a name above others also stands for the empty cells on its right."""
    names: list[dict[str, None]] = [{} for _ in range(max(map(len, header), default=0))]
    for level, cells in enumerate(header, 1):
        name = ""
        for column, parts in enumerate(names):
            cell = cells[column] if column < len(cells) else ""
            if cell is not None and (cell or not fill or level == len(header) or column == 1):
                name = cell
            parts[name] = None
    return [" ".join(filter(None, parts)) for parts in names]


def _named(names: Sequence[str], row: Row) -> list[tuple[str, str]]:
    filled = [(names[column] if column < len(names) else "", cell) for column, cell in enumerate(row.cells) if cell]
    return [(filled[0][1], filled[1][1])] if not names and len(filled) == 2 else filled
