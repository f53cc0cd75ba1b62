"""What every format's reader is given, and what it yields."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from claimline.errors import InputError
from claimline.text.files import column_name

Record = dict[str, Any]


class TableRow(NamedTuple):
    number: int
    """As the user's editor or spreadsheet shows it."""
    record: Record
    error: str | None = None
    """Why the row cannot be trusted, though the rows around it can."""


@dataclass(frozen=True)
class OptionNames:
    """What the user calls each setting, for a message to name. `column` may hold `{}`, for the missing column."""

    column: str | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Source:
    """A table's file, and how to read it. `columns` gives the user's own name for a required or optional column."""

    path: Path
    required: Sequence[str] = ("claim",)
    optional: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    options: OptionNames = OptionNames()

    @property
    def needed(self) -> dict[str, str]:
        """Our name for each column that must be there, by its name in the file."""
        return {column_name(self.columns.get(name, name)): name for name in (*self.required, *self.columns)}

    @property
    def wanted(self) -> list[str]:
        """The name in the file of each column that is read."""
        return [*self.needed, *(name for name in self.optional if name not in self.columns)]

    def renamed(self, record: Record) -> Record:
        """The record with our names in place of the user's."""
        if not self.columns:
            return record
        cells = {column_name(name): cell for name, cell in record.items()}
        ours = {name: cells.get(column_name(theirs)) for name, theirs in self.columns.items()}
        replaced = {*ours, *map(column_name, self.columns.values())}
        return {name: cell for name, cell in record.items() if column_name(name) not in replaced} | ours

    def holds_no_rows(self) -> InputError:
        return InputError(f"{self.path} holds no rows. Add the claims.")

    def lacks(self, found: Iterable[str]) -> InputError:
        """The error for a table in which a needed column is not among those `found`."""
        if not self.needed:
            return self.holds_no_rows()
        names = [name.strip() for name in found if name.strip()]
        present = set(map(column_name, names))
        ours = next(
            (name for theirs, name in self.needed.items() if theirs not in present), next(iter(self.needed.values()))
        )
        listed = ", ".join(name if name.isprintable() else ascii(name) for name in names)
        listed = listed if len(listed) <= 200 else f"{listed[:200]}…"
        option = f", or name yours with {self.options.column.format(ours)}" if self.options.column else ""
        return InputError(
            f"{self.path} has no column named {self.columns.get(ours, ours)}, only {listed or 'unnamed ones'}. "
            f"Give the column that name in a header row{option}."
        )


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip()) or (isinstance(cell, float) and cell != cell)


def as_json(value: object) -> str:
    """JSON has no NaN, so one becomes null."""
    plain = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return json.dumps(plain, ensure_ascii=False)


def as_text(value: object) -> str:
    """For a cell that holds only text. Half a character, which no encoding can hold, is spelt out."""
    if not isinstance(value, str):
        value = "" if is_blank(value) else as_json(value) if isinstance(value, list | dict | bool) else str(value)
    return value.encode(errors="backslashreplace").decode()
