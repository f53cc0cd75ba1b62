"""What a page has besides its text: running heads and feet, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from claimline.documents.blocks import ends_with_stop
from claimline.documents.grids import is_figure
from claimline.documents.layout.lines import Line

_AROUND = r"[-\u2013—\[\]()| ]{0,3}"
_PAGE_NUMBER = re.compile(
    rf"{_AROUND}(?:(?:[Pp]age|PAGE|[Pp]\.) ?)?(?:\d{{1,3}}|[ivx]{{1,6}})(?: ?(?:of|/) ?\d{{1,5}})?{_AROUND}"
)
_CONTINUED = re.compile(
    rf"{_AROUND}continue[ds](?: on next page| overleaf| from previous page)?{_AROUND}", re.IGNORECASE
)
_NUMBER = re.compile(r"\d{1,6}")
_MARGIN = 0.18
"""As a share of the page's height."""
_MOST_LINES = 4
_SET_APART = 1.6
"""In ems."""
_FEWEST_LINE_NUMBERS = 10


class Page(NamedTuple):
    number: int
    height: float
    lines: list[Line]


def without_furniture(pages: Sequence[Page]) -> list[Line]:
    edges = [[_edge(page, at_top) for at_top in (True, False)] for page in pages]
    seen = Counter[Hashable]()
    for page, both in zip(pages, edges, strict=True):
        seen.update({key for edge in both for line in edge[:-1] for key in _keys(line, page.number)})

    def recurs(line: Line, page: Page, body: Line) -> bool:
        is_sentence = ends_with_stop(line.text) and line.size >= body.size
        least = max(3, len(pages) / 2) if is_sentence else 2
        return any(seen[key] >= least for key in _keys(line, page.number))

    furniture: dict[int, Line] = {}
    for page, both in zip(pages, edges, strict=True):
        for edge in filter(None, both):
            is_furniture = [recurs(line, page, edge[-1]) or _is_page_number(line) for line in edge[:-1]]
            furniture |= {id(line): line for line in _outermost(edge, is_furniture)}
    # A head that names its section may never recur, but it stands where the others do.
    usual = Counter(_position(line) for line in furniture.values())
    for edge in (edge for both in edges for edge in both if edge):
        is_furniture = [id(line) in furniture or usual[_position(line)] >= max(2, len(pages) / 3) for line in edge[:-1]]
        furniture |= {id(line): line for line in _outermost(edge, is_furniture)}
    kept = ([line for line in page.lines if id(line) not in furniture] for page in pages)
    return [line for lines in kept for line in _unnumbered(lines) if not _CONTINUED.fullmatch(line.text)]


def _edge(page: Page, at_top: bool) -> list[Line]:
    """The lines in the margin, from the outside in, and then the next one."""
    lines = sorted(page.lines, key=lambda line: line.baseline, reverse=not at_top)[: _MOST_LINES + 1]
    depths = (line.baseline if at_top else page.height - line.baseline for line in lines)
    return lines[: sum(depth < _MARGIN * page.height for depth in depths) + 1]


def _outermost(edge: Sequence[Line], is_furniture: list[bool]) -> Sequence[Line]:
    """As far as a gap parts them from the text. A table's header recurs too, but its rows have the same columns."""
    for count in range([*is_furniture, False].index(False), 0, -1):
        last, body = edge[count - 1], edge[count]
        gap = abs(body.baseline - last.baseline) / last.size
        heads_a_table = len(last.fragments) == len(body.fragments) > 1 and gap < 2 * _SET_APART
        if gap >= _SET_APART and not heads_a_table:
            return edge[:count]
    return []


def _keys(line: Line, page: int) -> list[Hashable]:
    """A line recurs if only a number changes, in step with the page."""
    text, position = line.text[:300], _position(line)
    counted = [(text[: each.start()], text[each.end() :], int(each[0]) - page) for each in _NUMBER.finditer(text)]
    return [(position, key) for key in (text, *counted)]


def _position(line: Line) -> tuple[int, int]:
    return round(line.baseline / 4), round(line.size)


def _is_page_number(line: Line) -> bool:
    return len(line.fragments) == 1 and _PAGE_NUMBER.fullmatch(line.text) is not None


def _unnumbered(lines: list[Line]) -> list[Line]:
    """Bills and court transcripts number every line."""
    numbered = [line for line in lines if re.fullmatch(r"\d{1,2}", line.fragments[0].text)]
    numbers = [int(line.fragments[0].text) for line in numbered]
    counts_up = len(numbers) >= _FEWEST_LINE_NUMBERS and all(after == before + 1 for before, after in pairwise(numbers))
    is_table = 2 * sum(len(line.fragments) > 2 or is_figure(line.fragments[-1].text) for line in lines) > len(lines)
    if not counts_up or len(numbered) < 0.8 * len(lines) or is_table:
        return lines
    marked = set(map(id, numbered))
    kept = (replace(line, fragments=line.fragments[id(line) in marked :]) for line in lines)
    return [line for line in kept if line.fragments]
