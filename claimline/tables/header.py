"""From a grid of cells to records, for the formats that have a header row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from claimline.errors import InputError
from claimline.tables.rows import Record, Source, is_blank
from claimline.text.files import column_name


class Header:
    """A column with no name is `column 3`, and a second `Notes` is `Notes (2)`."""

    def __init__(self, cells: Sequence[str], source: Source) -> None:
        self.width = len(cells)
        self._plain = _plain(cells)
        self._names: list[str] = []
        seen = Counter[str]()
        for number, cell in enumerate(cells[: len(self._plain)], 1):
            name = cell if cell.strip() else f"column {number}"
            seen[key := column_name(name)] += 1
            if seen[key] > 1 and key in source.wanted:
                raise InputError(f"{source.path} has two columns named {key}. Rename one of them.")
            self._names.append(name if seen[key] == 1 else f"{name} ({seen[key]})")

    def repeats_in(self, cells: Sequence[Any]) -> bool:
        """Tables that were joined end to end have their header several times. A lone word may be data."""
        return len(self._plain) > 1 and _plain(cells) == self._plain

    def record(self, cells: Sequence[Any], blank: object) -> Record:
        beyond = enumerate(cells[len(self._names) :], len(self._names) + 1)
        named = dict.fromkeys(self._names, blank) | dict(zip(self._names, cells, strict=False))
        return named | {f"column {number}": cell for number, cell in beyond if not is_blank(cell)}


def likeliest_header(rows: Iterable[list[str]], source: Source) -> list[str]:
    """Of a table in which no row names every needed column, so that the error can list those that it has."""
    return max(
        rows,
        key=lambda cells: (len(set(source.wanted) & set(_plain(cells))), sum(not is_blank(cell) for cell in cells) > 1),
        default=[],
    )


def _plain(cells: Sequence[Any]) -> list[str]:
    names = ["" if cell is None else column_name(str(cell)) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names
