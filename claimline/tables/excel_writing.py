"""A new Excel workbook, in which a text is always a text, never a formula or a link."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from claimline.errors import InputError
from claimline.tables.excel_cells import LAST_COLUMN, LAST_ROW
from claimline.tables.excel_package import Package
from claimline.tables.rows import Record, as_text

_MAX_CELL_CHARACTERS = 32_767
_REMEDY = "Write another format, such as .csv."
# Excel keeps 15 digits of a number, and no day before this one.
_LONG_NUMBER, _FIRST_YEAR = 10**15, 1901
_WIDTHS = (10, 60)


def write_excel(path: Path, rows: Iterable[Record], columns: Sequence[str]) -> None:
    widths = column_widths(chain([dict.fromkeys(columns)], rows))
    with tempfile.TemporaryDirectory() as scratch:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        days = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
        formats = {kind: workbook.add_format({"num_format": pattern}) for kind, pattern in days.items()}
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.set_column(column, column, widths[name])
            _write_text(sheet, 0, column, as_text(name), bold)
        for number, row in enumerate(rows, 1):
            for column, name in enumerate(columns):
                _write(sheet, number, column, row.get(name), formats)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None


def write_macro_enabled(path: Path, rows: Iterable[Record], columns: Sequence[str]) -> None:
    """XlsxWriter gives a workbook that content type only if it has macros."""
    with tempfile.TemporaryDirectory() as scratch:
        write_excel(plain := Path(scratch, "plain.xlsx"), rows, columns)
        with plain.open("rb") as file:
            Package(file, path).save(path, {}, macros=True)


def require_excel_holds(path: Path, rows: Iterable[Record]) -> None:
    """The writer would cut off whatever lies beyond Excel's limits."""
    for number, row in enumerate(rows, 2):
        if number > LAST_ROW or len(row) > LAST_COLUMN:
            raise InputError(f"{path}: a sheet holds {LAST_ROW - 1:,} rows and {LAST_COLUMN:,} columns. {_REMEDY}")
        require_cells_fit(row, f"{path}, row {number}")


def require_cells_fit(row: Record, where: str) -> None:
    for name, value in row.items():
        if (length := len(as_text(value).encode("utf-16-le")) // 2) > _MAX_CELL_CHARACTERS:
            raise InputError(
                f"{where}: {name.strip()} would have {length:,} characters, "
                f"and a cell of Excel holds {_MAX_CELL_CHARACTERS:,}. {_REMEDY}"
            )


def column_widths(rows: Iterable[Record]) -> dict[str, int]:
    longest: dict[str, int] = {}
    for row in rows:
        for name, value in row.items():
            longest[name] = max(longest.get(name, len(name)), len(as_text(value)))
    return {name: min(max(length + 2, _WIDTHS[0]), _WIDTHS[1]) for name, length in longest.items()}


def is_number(value: object) -> bool:
    """Whether Excel holds it as a number, with no digit lost."""
    return (isinstance(value, int) and abs(value) < _LONG_NUMBER) or (isinstance(value, float) and math.isfinite(value))


def _write(sheet: Any, row: int, column: int, value: object, formats: dict[type[date], Any]) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif is_number(value):
        sheet.write_number(row, column, value)
    elif isinstance(value, date) and value.year >= _FIRST_YEAR and getattr(value, "tzinfo", None) is None:
        sheet.write_datetime(row, column, value, formats[datetime if isinstance(value, datetime) else date])
    elif text := as_text(value):
        _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a text for its own markup, and would write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
