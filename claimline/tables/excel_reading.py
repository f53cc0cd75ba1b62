"""An Excel workbook's table, with each cell as the user sees it."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from claimline.errors import InputError
from claimline.tables.header import Header, likeliest_header
from claimline.tables.rows import Source, TableRow, as_text
from claimline.text.files import TITLE_ROWS, best_header, column_name, require_within_limit

_ZERO_PADDED = re.compile(r"00+")
# What openpyxl lets through from a damaged workbook. An XML parser's error is a SyntaxError.
_DAMAGE = (zipfile.BadZipFile, AttributeError, LookupError, SyntaxError, TypeError, ValueError)


def read_excel(source: Source) -> Iterator[TableRow]:
    try:
        with zipfile.ZipFile(source.path) as archive:
            require_within_limit(sum(part.file_size for part in archive.infolist()), f"{source.path}, unpacked,")
        with _workbook(source, calculated=False) as workbook:
            sheet, start, names = _find_table(workbook, source)
            header = Header(names, source)
            for number, cells in _values(sheet, source):
                if number > start and not header.repeats_in(cells):
                    yield TableRow(number, header.record(cells, None))
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(
            f"{source.path} is damaged, has a password, or is not an Excel workbook. "
            "Open it, and save it as an Excel Workbook (.xlsx) with no password."
        ) from None


@contextmanager
def _workbook(source: Source, *, calculated: bool) -> Iterator[Any]:
    # They tell of styles and extensions that openpyxl would not save again.
    warnings.filterwarnings("ignore", module="openpyxl")
    with source.path.open("rb") as file, closing(load_workbook(file, read_only=True, data_only=calculated)) as workbook:
        yield workbook


def _find_table(workbook: Any, source: Source) -> tuple[Any, int, list[str]]:
    """The one sheet that has the needed columns, with its header's number and cells."""
    option = source.options.sheet
    if source.sheet is None:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    elif not (
        sheets := [
            worksheet for worksheet in workbook.worksheets if column_name(worksheet.title) == column_name(source.sheet)
        ]
    ):
        names = ", ".join(workbook.sheetnames)
        raise InputError(f"{source.path} has no sheet named {source.sheet}, only {names}. Name one of those.")
    heads = {sheet: [(row, list(map(as_text, cells))) for row, cells in _head(sheet)] for sheet in sheets}
    if not heads:
        raise InputError(f"{source.path} has no sheet of cells that is not hidden. Unhide the one with the table.")
    needed = list(source.needed)
    found = [(sheet, *header) for sheet, head in heads.items() if (header := best_header(head, needed, source.wanted))]
    if not found:
        rows = (cells for head in heads.values() for _, cells in head if any(cells))
        raise source.lacks(likeliest_header(rows, source))
    if len(found) > 1:
        raise InputError(
            f"{source.path} has such a table on several sheets: {', '.join(entry[0].title for entry in found)}. "
            + (f"Choose one with {option}." if option else "Save each as a file of its own.")
        )
    return found[0]


def _head(sheet: Any) -> list[tuple[int, list[Any]]]:
    return [(number, list(map(_value, cells))) for number, cells in islice(_rows(sheet), TITLE_ROWS)]


def _rows(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    # Some programs record a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _values(sheet: Any, source: Source) -> Iterator[tuple[int, list[Any]]]:
    """openpyxl gives either formulas or their results, so a second reading starts at the first formula."""
    with ExitStack() as stack:
        results = None
        for number, cells in _rows(sheet):
            if any(cell.data_type == "f" for cell in cells):
                results = results or _rows(stack.enter_context(_workbook(source, calculated=True))[sheet.title])
                stored = next(result for row, result in results if row == number)
                # A formula that a script wrote has no result, and is most often a text that begins with "=".
                pairs = zip(cells, stored, strict=True)
                cells = tuple(
                    cell if result.value is None and result.data_type == "n" else result for cell, result in pairs
                )
            yield number, list(map(_value, cells))


def _value(cell: Any) -> Any:
    value = getattr(cell.value, "text", cell.value)
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n")
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time() and is_datetime(cell.number_format.lower()) == "date":
        return value.date()
    return value
