"""From a grid of cells to records, for the formats that have a header row."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from claimline.errors import InputError
from claimline.tables.rows import Record, Source, is_blank
from claimline.text.files import column_name


class Header:
    """A column with no name is `column 3`, and a second `Notes` is `Notes (2)`. Columns are numbered from 1."""

    def __init__(self, cells: Sequence[str], source: Source) -> None:
        self.width, self._cells = len(cells), cells
        self._named = {number: key for number, cell in enumerate(cells, 1) if (key := column_name(cell))}
        self._names: dict[int, str] = {}
        self._numbers: dict[str, int] = {}
        self._seen = Counter[str]()
        for number, key in self._named.items():
            if key in self._numbers and key in source.wanted:
                raise InputError(f"{source.path} has two columns named {key}. Rename one of them.")
            self._name(number)
        self._last = max(self._named, default=0)

    def number_of(self, name: str) -> int | None:
        return self._numbers.get(column_name(name))

    def key_of(self, number: int) -> str:
        return column_name(self._name(number))

    def as_given(self, name: str) -> str:
        """The header's own cell, for a name that was made up."""
        number = self.number_of(name)
        return self._cells[number - 1] if number and number <= self.width and self._names[number] == name else name

    def repeats_in(self, cells: Iterable[Any]) -> bool:
        """Tables that were joined end to end have their header several times. A lone word may be data.

        Columns that were added later are named only in the first header.
        """
        names = [column_name(str(cell)) for cell in cells if not is_blank(cell)]
        return len(names) > 1 and names == list(islice(self._named.values(), len(names)))

    def record(self, cells: Sequence[Any], blank: object) -> Record:
        padded = enumerate([*cells, *[blank] * (self._last - len(cells))], 1)
        return {self._name(number): cell for number, cell in padded if number <= self._last or not is_blank(cell)}

    def sparse_record(self, cells: Mapping[int, Any]) -> Record:
        """The named columns, and any other in which this row holds something."""
        filled = (number for number, cell in cells.items() if not is_blank(cell))
        return {self._name(number): cells.get(number) for number in sorted({*self._named, *filled})}

    def _name(self, number: int) -> str:
        if number not in self._names:
            name = given = self._cells[number - 1] if number in self._named else f"column {number}"
            while column_name(name) in self._numbers:
                self._seen[key := column_name(given)] += 1
                name = f"{given} ({self._seen[key] + 1})"
            self._names[number], self._numbers[column_name(name)] = name, number
        return self._names[number]


def likeliest_header(rows: Iterable[list[str]], source: Source) -> list[str]:
    """Of a table in which no row names every needed column, so that the error can list those that it has."""

    def rank(cells: list[str]) -> tuple[int, bool]:
        return len(set(source.wanted) & set(map(column_name, cells))), sum(not is_blank(cell) for cell in cells) > 1

    return max(rows, key=rank, default=[])
