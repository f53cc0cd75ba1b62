"""A workbook's sheets, and each cell as the user sees it.

openpyxl's own reader knows no strict workbook, stops at a style that it does not expect, and makes up every cell that
a row leaves out.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache
from typing import Any, NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_datetime, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601
from openpyxl.utils.escape import unescape

from claimline.tables.excel_package import Element, Package

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384

Cells = dict[int, Any]
"""By the column's number, from 1."""

_ZERO_PADDED = re.compile(r"00+")
_LONGEST_FORMAT = 255
# ECMA-376, 18.8.30: these are dates and times in Chinese, Japanese and Korean editions, each spelt in its own way.
_BUILT_IN = BUILTIN_FORMATS | dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd")


class Sheet(NamedTuple):
    name: str
    part: str
    visible: bool
    position: int
    """Among all the workbook's sheets, from 0."""


class Workbook:
    def __init__(self, package: Package) -> None:
        self.package, main = package, package.workbook
        root = package.parse(main)
        parts = {each.id: each.part for each in package.relationships(main) if each.kind == "worksheet"}
        self.sheets = [
            Sheet(unescape(sheet.attrib["name"]), parts[link], sheet.get("state", "visible") == "visible", position)
            for position, sheet in enumerate(root.iterfind("{*}sheets/{*}sheet"))
            for name, link in sheet.items()
            if name.endswith("}id") and link in parts
        ]
        from_1904 = any(each.get("date1904") in ("1", "true") for each in root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self._texts = [
            _text(item) for part in package.related(main, "sharedStrings") for item in package.stream(part, "sst", "si")
        ]
        styles = package.related(main, "styles")
        self._formats = _number_formats(package.parse(styles[0])) if styles else {}

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, Cells]]:
        """Only the rows that are stored, and the cells that hold a value."""
        for number, row in stored_rows(self.package, sheet):
            values = ((column, self._value(cell)) for column, cell in stored_cells(row).items() if len(cell))
            yield number, {column: value for column, value in values if value not in (None, "")}

    def _value(self, cell: Element) -> Any:
        kind, children = cell.get("t", "n"), _children(cell)
        if "is" in children:
            return _text(children["is"])
        if not (stored := children["v"].text if "v" in children else None):
            # A formula that a script wrote has no result, and is most often a text that begins with "=".
            return f"={children['f'].text or ''}" if "f" in children and kind == "n" else None
        if kind == "s":
            return self._texts[int(stored)]
        if kind == "b":
            return stored.strip() in ("1", "true")
        if kind not in ("n", "d"):
            return _plain(stored)
        number_format = self._formats.get(int(cell.get("s") or 0), "")
        value = from_ISO8601(stored) if kind == "d" else self._number(stored, number_format)
        is_day = isinstance(value, datetime) and value.time() == time() and _shown_as(number_format) == "date"
        return value.date() if is_day else value

    def _number(self, stored: str, number_format: str) -> Any:
        number = int(stored) if stored.lstrip("+-").isdigit() else float(stored)
        if shown := _shown_as(number_format):
            with suppress(OverflowError, ValueError):
                return from_excel(number, self._epoch, timedelta=shown == "duration")
        if isinstance(number, int) and _ZERO_PADDED.fullmatch(number_format):
            return str(number).zfill(len(number_format))
        return number


def stored_rows(package: Package, sheet: Sheet) -> Iterator[tuple[int, Element]]:
    """A row that gives no number follows the one before it."""
    last = 0
    for row in package.stream(sheet.part, "sheetData", "row"):
        if not last < (number := int(float(row.get("r", last + 1)))) <= LAST_ROW:
            raise ValueError(f"row {number} follows row {last}")
        yield (last := number), row


def stored_cells(row: Element) -> Cells:
    """A cell that gives no reference follows the one before it."""
    cells, column = {}, 0
    for cell in row.iterchildren("{*}c"):
        reference = cell.get("r")
        column = column_index_from_string(reference.rstrip("0123456789")) if reference else column + 1
        if column > LAST_COLUMN:
            raise ValueError(f"there is no column {column}")
        cells[column] = cell
    return cells


def _number_formats(styles: Element) -> dict[int, str]:
    """By the number of the style. Nothing else in a style bears on a value, so nothing else is read."""
    codes = _BUILT_IN | {
        int(each.attrib["numFmtId"]): each.get("formatCode", "")[:_LONGEST_FORMAT]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return {number: codes.get(int(style.get("numFmtId") or 0), "") for number, style in enumerate(used)}


@lru_cache
def _shown_as(number_format: str) -> str | None:
    """One of `date`, `time`, `datetime` and `duration`, or None for a plain number."""
    return "duration" if is_timedelta_format(number_format) else is_datetime(number_format.lower())


def _children(element: Element) -> dict[str, Element]:
    return {child.tag.rpartition("}")[2]: child for child in element.iterchildren("*")}


def _text(item: Element) -> str:
    """Its runs joined, without the phonetic guide that Japanese text may carry."""
    return _plain("".join(run.text or "" for run in item.iter("{*}t") if not run.getparent().tag.endswith("rPh")))


def _plain(stored: str) -> str:
    return str(unescape(stored)).replace("\r\n", "\n")
