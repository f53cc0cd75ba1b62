"""A workbook's visible sheets, with each cell as the user sees it."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from claimline.documents.blocks import Place, Row, Table
from claimline.documents.content import Content, require_few_cells
from claimline.documents.office import packed, unpacked
from claimline.documents.segments import content_of
from claimline.documents.superscripts import raised, settled

_VALUE = re.compile(rb"<(?:\w{1,9}:)?(?:v|is)>")
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
# openpyxl refuses a fill that has no pattern.
_EMPTY_FILL = re.compile(rb"<(\w{1,9}:)?fill(?: ?/>|>\s*</(?:\w{1,9}:)?fill>)")
_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja|blad)? ?\d*", re.IGNORECASE)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$£€¥])')
_DIGITS = re.compile(r"[#0?][#0?,]*(?:\.([#0?]*))?(,*)")

Cells = dict[tuple[int, int], str | None]


def read_excel(content: bytes) -> Content:
    with unpacked(content, "an Excel workbook (.xlsx)") as parts, warnings.catch_warnings(action="ignore"):
        sheets = [xml for name, xml in parts.items() if "/worksheets/" in name]
        require_few_cells(sum(1 for xml in sheets for _ in _VALUE.finditer(xml)))
        for name in (name for name in parts if name.endswith("styles.xml")):
            parts[name] = _EMPTY_FILL.sub(rb"<\1fill><\1patternFill/></\1fill>", parts[name])
        with closing(load_workbook(packed(parts), read_only=True, rich_text=True, keep_links=False)) as workbook:
            tables = [_table(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            title = workbook.properties.title or ""
    lacks_results = any(_NO_RESULT.search(xml) for xml in sheets)
    left_out = "is read without the formulas that have no stored result. Open it in a spreadsheet program, and save it"
    return replace(content_of(tables, title), left_out=(left_out,) * lacks_results)


def _table(sheet: Any) -> Table:
    cells = _cells(sheet)
    columns, numbers = sorted({column for _, column in cells}), sorted({row for row, _ in cells})
    require_few_cells(len(columns) * len(numbers) // 10)
    name = sheet.title if sheet.title.isalnum() else f"'{sheet.title}'"
    rows = []
    for number, before in zip(numbers, [0, *numbers], strict=False):
        texts = [cells.get((number, column), "") for column in columns]
        filled = [get_column_letter(column) for column, text in zip(columns, texts, strict=True) if text]
        span = ":".join(f"{letter}{number}" for letter in dict.fromkeys(filled[:1] + filled[-1:]))
        rows += [Row([])] * (number > before + 1) + [Row(texts, Place(f"{name}!{span}"))]
    return Table(rows, caption="" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title)


def _cells(sheet: Any) -> Cells:
    """By row and column. The parser beneath a read-only sheet also tells what is hidden and merged."""
    book = sheet.parent
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats, True
        )
        filled = (ReadOnlyCell(sheet, **cell) for _, row in parser.parse() for cell in row if cell["value"] is not None)
        cells: Cells = {(cell.row, cell.column): text for cell in filled if (text := _shown(cell))}
    last_row, last_column = (max((place[axis] for place in cells), default=0) for axis in (0, 1))
    covered = 0
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        rows = range(merged.min_row, min(merged.max_row, last_row) + 1)
        columns = range(merged.min_col, min(merged.max_col, last_column) + 1)
        if shown := cells.get((merged.min_row, merged.min_col)):
            require_few_cells(covered := covered + len(rows) * len(columns))
            cells |= {(row, column): shown if column == columns[0] else None for row in rows for column in columns}
    hidden_rows = {int(float(row)) for row, settings in parser.row_dimensions.items() if _is_hidden(settings)}
    hidden_columns = set(_hidden_columns(parser, last_column))
    return {at: text for at, text in cells.items() if at[0] not in hidden_rows and at[1] not in hidden_columns}


def _hidden_columns(parser: WorkSheetParser, last: int) -> Iterator[int]:
    for settings in filter(_is_hidden, parser.column_dimensions.values()):
        yield from range(int(settings["min"]), min(int(settings["max"]), last) + 1)


def _is_hidden(settings: dict[str, str]) -> bool:
    return settings.get("hidden") in ("1", "true")


def _shown(cell: ReadOnlyCell) -> str:
    value, number_format = cell.value, cell.number_format or ""
    if isinstance(value, CellRichText):
        value = "".join(map(_run, value))
    elif cell.font.strike or number_format == ";;;":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat() if "d" in number_format.lower() else f"{value:%B %Y}"
    return " ".join(settled(unescape(str(value))).encode(errors="replace").decode().split())


def _run(run: Any) -> str:
    if isinstance(run, str):
        return run
    return "" if run.font.strike else raised(run.text) if run.font.vertAlign == "superscript" else str(run.text)


def _number(value: float, number_format: str) -> str:
    """With the format's per cent, currency, unit and decimals. A format that shows thousands or millions is ignored."""
    section = number_format.partition(";")[0]
    # A literal's own digits and signs are no part of the pattern.
    pattern = _LITERAL.sub(lambda found: " " * len(found[0]), section)
    digits = _DIGITS.search(pattern)
    if not digits or digits[0].endswith(",") or re.search("[Ee/]", pattern):
        return f"{value:.15g}"
    before, after = (
        "".join("".join(filter(None, found.groups())) for found in _LITERAL.finditer(part))
        for part in (section[: digits.start()], section[digits.end() :])
    )
    is_share, decimals = "%" in pattern, min(15, len(digits[1] or ""))
    shown = f"{abs(value) * (100 if is_share else 1):{',' * (',' in digits[0])}.{decimals}f}"
    return f"{'-' * (value < 0)}{before}{shown}{'%' * is_share}{after}".strip()
