"""Tables, found by their cells standing under each other."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from claimline.documents.blocks import Row, Table, ends_with_stop
from claimline.documents.grids import is_figure
from claimline.documents.layout.lines import Fragment, Line, same_size

# Distances are in ems.
_WIDEST_ROW_GAP, _WRAP_GAP, _SLACK = 3.2, 1.35, 1.0
_MOST_LONE_LINES = 4
_MOST_HEADER_LINES = 5
_MOST_COLUMNS = 100
_LEADER = re.compile(r"(?: ?\.){4,}+ ?")


def with_tables(lines: Sequence[Line]) -> Iterator[Line | Table]:
    """The lines in order, with a table in place of those that make one."""
    start = 0
    while start < len(lines):
        end = _end_of_run(lines, start) if len(lines[start].fragments) > 1 else start + 1
        run = lines[start:end]
        table = _table(run) if len(run) > 1 else None
        yield from [table] if table else run
        start = end


def _end_of_run(lines: Sequence[Line], start: int) -> int:
    """A line of one fragment belongs to the run if it stays within a column: a wrapped cell, or a group's label."""
    end, row, fullest = start + 1, lines[start], lines[start].fragments
    for at in range(start + 1, len(lines)):
        above, line = lines[at - 1], lines[at]
        gap = (line.baseline - above.baseline) / line.size
        if line.column != above.column:
            fits = len(line.fragments) == len(fullest) and all(map(_overlap, line.fragments, fullest))
        else:
            fits = 0 < gap <= _WIDEST_ROW_GAP and (same_size(line, above, 0.12) or len(line.fragments) > 1)
        if not fits or at - end >= _MOST_LONE_LINES:
            break
        if len(line.fragments) > 1:
            if at > end and _names_columns(line) and _has_figures(row) and line.text != lines[start].text:
                break
            end, row, fullest = at + 1, line, max(line.fragments, fullest, key=len)
        elif sum(_overlap(line.fragments[0], cell) for cell in row.fragments) > 1:
            break
        elif at == end and gap <= _WRAP_GAP and (line.text[0].islower() or line.left > row.fragments[0].right):
            end = at + 1
    return end


def _table(lines: Sequence[Line]) -> Table | None:
    wide = [line for line in lines if len(line.fragments) > 1]
    columns = _columns(wide)
    if len(columns) > _MOST_COLUMNS or any(one.right >= other.left for one, other in pairwise(columns)):
        return None
    aligned = sum(_is_aligned(line, columns) for line in wide)
    if aligned < 2 or aligned < 0.5 * len(wide) or _is_running_text(wide):
        return None
    grid = [_cells(line, columns) for line in lines]
    header = _header_lines(lines, grid)
    rows = [Row(cells, line.place) for cells, line in zip(grid[:header], lines, strict=False)]
    body: list[tuple[list[list[str]], Line]] = []
    for at in range(header, len(lines)):
        cells = [cell or "" for cell in grid[at]]
        if not (body and _wraps(lines[at - 1], lines[at], body[-1][0], cells)):
            body.append(([[] for _ in columns], lines[at]))
        for parts, cell in zip(body[-1][0], cells, strict=True):
            parts += [cell] * bool(cell)
    rows += [Row([_unwrapped(parts) for parts in cells], line.place) for cells, line in body]
    # A wrong name is worse than none, so above words only a line that looks like a header is one.
    first = lines[0]
    is_name = first.bold or all(cell.text[0].isupper() and len(cell.text.split()) <= 3 for cell in first.fragments)
    return Table(rows, header or (None if is_name or not grid[0][0] else 0))


def _columns(lines: Sequence[Line]) -> list[Fragment]:
    """Where the fullest rows have their cells."""
    counts = Counter(len(line.fragments) for line in lines)
    width = max((width for width, count in counts.items() if count >= max(2, len(lines) / 10)), default=max(counts))
    full = [line.fragments for line in lines if len(line.fragments) == width]
    return [
        Fragment("", median(cell.left for cell in cells), median(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]


def _is_aligned(line: Line, columns: Sequence[Fragment]) -> bool:
    def is_flush(cell: Fragment, column: Fragment) -> bool:
        left, right = cell.left - column.left, cell.right - column.right
        return min(abs(left), abs(right), abs(left + right) / 2) <= _SLACK * line.size

    return all(is_flush(cell, columns[_under(cell, columns)[0]]) for cell in line.fragments[1:])


def _is_running_text(lines: Sequence[Line]) -> bool:
    """Justified lines, and those with two spaces after a full stop, may have gaps under each other by chance."""
    gaps = [(one, (other.left - one.right) / line.size) for line in lines for one, other in pairwise(line.fragments)]
    is_narrow = all(gap < 1.7 for _, gap in gaps)
    after_stops = all(ends_with_stop(cell.text) or cell.text.endswith(":") for cell, _ in gaps)
    return is_narrow and (after_stops or not any(map(_has_figures, lines)))


def _cells(line: Line, columns: Sequence[Fragment]) -> list[str | None]:
    cells: list[str | None] = [""] * len(columns)
    for fragment in line.fragments:
        first, *spanned = _under(fragment, columns)
        text = _LEADER.sub(" ", fragment.text).strip()
        # Figures may stand closer to each other than a gap that parts cells.
        words = text.split()
        if spanned and len(words) == len(spanned) + 1 and all(any(map(str.isdigit, word)) for word in words[1:]):
            cells[first : first + len(words)] = words
            continue
        cells[first] = f"{cells[first] or ''} {text}".strip()
        for column in spanned:
            cells[column] = None
    return cells


def _under(fragment: Fragment, columns: Sequence[Fragment]) -> range:
    """The columns that it overlaps, or else the nearest."""
    first = bisect_left(columns, fragment.left, key=lambda column: column.right)
    end = bisect_left(columns, fragment.right, key=lambda column: column.left)
    if first < end:
        return range(first, end)
    beside = [at for at in (first - 1, first) if 0 <= at < len(columns)]
    nearest = min(beside, key=lambda at: max(columns[at].left - fragment.right, fragment.left - columns[at].right))
    return range(nearest, nearest + 1)


def _header_lines(lines: Sequence[Line], grid: Sequence[Sequence[str | None]]) -> int:
    """Those above the first figure, if that is near the top. 0 if the first line has one, or no line does."""
    first = next((at for at, cells in enumerate(grid[: _MOST_HEADER_LINES + 1]) if any(map(is_figure, cells[1:]))), 0)
    for at in range(1, first):
        is_label = bool(grid[at][0]) and not any(grid[at][1:]) and not lines[at].text[0].islower()
        if is_label or (all(grid[at]) and all(grid[at - 1]) and not lines[at].text[0].islower()):
            return at
    return first


def _wraps(above: Line, line: Line, row: Sequence[list[str]], cells: Sequence[str]) -> bool:
    """Whether the line holds the rest of the cells above it, and no row of its own."""
    if line.column != above.column or line.baseline - above.baseline > 1.7 * line.size:
        return False
    if not any(row[1:]):
        return cells[0][:1].islower() or not cells[0]
    if any(is_figure(cell) and parts for cell, parts in zip(cells, row, strict=True)):
        return False
    is_close = line.baseline - above.baseline <= _WRAP_GAP * line.size
    lacks_figures = any(parts and is_figure(parts[0]) for parts in row[1:]) and not any(cells[1:])
    is_lower = cells[0][:1].islower() and not row[0][0][:1].islower() if row[0] else False
    return not cells[0] or (is_lower and not all(cells)) or (is_close and lacks_figures and not _is_label(line, above))


def _is_label(line: Line, above: Line) -> bool:
    return line.bold != above.bold or line.text.endswith(":") or line.text.isupper() or line.left < above.left - 1


def _unwrapped(parts: Sequence[str]) -> str:
    return "".join(part if part[-2:-1].isalpha() and part.endswith("-") else f"{part} " for part in parts).strip()


def _has_figures(line: Line) -> bool:
    return any(is_figure(cell.text) for cell in line.fragments[1:])


def _names_columns(line: Line) -> bool:
    return not _has_figures(line) and all(len(cell.text) > 3 for cell in line.fragments[1:])


def _overlap(one: Fragment, other: Fragment) -> bool:
    return one.left < other.right and other.left < one.right
