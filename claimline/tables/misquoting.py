"""Rows that are sound CSV, though a quote too many or too few has most likely changed what they say."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_THOUSANDS = re.compile(r"(?<![\w.])\d{1,3}(?:,\d\d){0,6}(?:,\d{3})+(?!\d)")
_LEADING_DIGITS = re.compile(r"(?<![\w.:/])\d{1,3}\Z")
_LATER_DIGITS = re.compile(r"(?:\d\d,){0,6}\d{3}(?!\d)")
_STARTS_NO_TEXT = re.compile(r"000|\d+\Z")
_NUMBER = re.compile(r"[+-]?[\d.]+%?")
_EDGE = 24


class Shape:
    """What a table's header and first rows are like. `texts` has the indexes of the columns that hold sentences."""

    def __init__(self, separator: str, header: str, width: int, rows: Sequence[list[str]], texts: set[int]) -> None:
        self._separator, self._width, self._texts = separator, width, texts
        rows = [cells for cells in rows if any(cells) and not any("\n" in cell for cell in cells)]
        widths = Counter(map(len, rows))
        self._widths = {width, *widths} - {1}
        # Some programs end each row with a separator, but not the header.
        self._widest = max([width, *(each for each, count in widths.items() if count > max(len(rows) / 2, 1))])
        numbers = Counter(index for cells in rows for index, cell in enumerate(cells) if _NUMBER.fullmatch(cell))
        self._numbers = {index for index, count in numbers.items() if count > max(len(rows) / 2, 1)} - texts
        self._spaced, mark = f"{separator} " in header, re.escape(separator)
        # In a sentence, a comma has a space after it, or ends a line of words.
        prose = r" [a-z]" if self._spaced else r"[ \u00a0\u2019\u201d']"
        self._parting = re.compile(mark if separator == "\t" else rf"{mark}(?!{prose})(?<!\w{mark}(?=\n))")

    def swallows_rows(self, cells: Sequence[str], text: str) -> bool:
        """Whether a cell's lines, with its quotes ignored, are mostly rows of this table.

        A row that has every cell in quotes, or a cell with doubled quotes, was written by one who knows the rules.
        """
        if not any("\n" in cell for cell in cells) or text.count('"') >= 2 * len(cells) > 2:
            return False
        counts, inside = [1], 0
        for cell in cells:
            if "\n" in cell and '"' not in cell:
                first, *others = (
                    len(self._parting.findall(_THOUSANDS.sub("0", line))) for line in re.split(r"(?<=\n)\n*", cell)
                )
                inside += first + sum(others)
                counts[-1] += first
                counts += [count + 1 for count in others]
            counts[-1] += 1
        counts[-1] -= 1
        whole = sum(count in self._widths for count in counts)
        return inside > 0 and max(counts[0], counts[-1]) <= max(self._widths, default=1) and whole > len(counts) / 2

    def split_cell(self, cells: Sequence[str], text: str) -> str | None:
        """Why the row seems to have a cell that is cut in two at a separator, if it does."""
        if self._separator == "," and (number := self._split_number(cells, text)):
            cause = f"the comma in {number} is not in quotes, so it splits the number across two columns"
            if any(cell.strip() for cell in cells[self._width :]):
                cause = f"{self._counted(cells)}: {cause}"
            return f"{cause}. Put quotes around the cell that holds it, or around both if they are two cells."
        if any(cell.strip() for cell in cells[self._width :]) or self._spills_empty_cells(cells, text):
            return f"{self._counted(cells)}. Put quotes around any cell that holds the separator."
        return None

    def _split_number(self, cells: Sequence[str], text: str) -> str | None:
        for index, number in _numbers_across(cells):
            left, right = cells[index : index + 2]
            has_its_own_column = index + 1 in self._numbers and _NUMBER.fullmatch(right) and len(cells) <= self._widest
            is_cut = index in self._texts or (index + 1 in self._texts and _STARTS_NO_TEXT.match(right))
            if is_cut and not has_its_own_column and f"{left},{right}" in text:
                return number
        return None

    def _spills_empty_cells(self, cells: Sequence[str], text: str) -> bool:
        """A spare separator at a row's end is harmless, unless an earlier one reads as part of a text."""
        if len(cells) <= self._widest or self._separator == "\t":
            return False
        return any(
            (not self._spaced and f"{left}{self._separator} {right}" in text)
            or (left[-1].isdigit() and right[0].isdigit() and f"{left},{right}" in text)
            for left, right in pairwise(cells)
            if left and right
        )

    def _counted(self, cells: Sequence[str]) -> str:
        return f"found {len(cells)} columns, and the header has {self._width}"


def may_read_as_misquoted(cells: Sequence[str], separator: str) -> bool:
    """Such a row is written with every cell in quotes, which leaves no doubt."""
    return any("\n" in cell and separator in cell for cell in cells) or (
        separator == "," and bool(_numbers_across(cells))
    )


def _numbers_across(cells: Sequence[str]) -> list[tuple[int, str]]:
    """Each number, such as 4,000, that a cell would make with those after it, and that cell's index."""
    return [
        (index, f"{start[0]},{end[0]}")
        for index, (left, right) in enumerate(pairwise(cells))
        if right[:1].isdigit()
        and (start := _LEADING_DIGITS.search(left[-_EDGE:]))
        and (end := _LATER_DIGITS.match(",".join(cell[:_EDGE] for cell in cells[index + 1 : index + 8])))
    ]
