"""A copy of the user's workbook, with columns added to its table.

A library that loads a workbook and saves it again drops what it has no model of, such as charts and the results of
formulas. So the sheet's XML is edited, a row at a time, and the other parts are copied.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import IO
from uuid import uuid4

from lxml import etree
from openpyxl.utils.cell import absolute_coordinate, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from claimline.errors import InputError
from claimline.tables.excel_cells import LAST_COLUMN, Cells, stored_cells, stored_rows
from claimline.tables.excel_package import Element, append, damage_explained, serialized
from claimline.tables.excel_reading import WorkbookTable
from claimline.tables.excel_writing import column_widths, is_number, require_cells_fit
from claimline.tables.rows import Record, as_text
from claimline.tables.spool import Spool

# What XML cannot hold is written as _x0001_, so the underscore of a text that looks like that is escaped too.
_UNWRITABLE = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_ESCAPED = re.compile(rf"[{_UNWRITABLE}]|_(?=x[0-9A-Fa-f]{{4}}[_{_UNWRITABLE}])")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def write_workbook(path: Path, table: WorkbookTable, added: Spool[tuple[int, Record]], *, output: Path) -> None:
    """`added` has each row's number and new cells. `path` is where the file that becomes `output` is written."""
    for number, record in added:
        require_cells_fit(record, f"{output}, row {number}")
    widths = column_widths(record for _, record in added)
    package = table.workbook.package
    with damage_explained(table.path), tempfile.TemporaryFile() as edited:
        book, (sheet, used) = package.parse(package.workbook), _survey(table)
        lists = {part: package.parse(part) for part in package.related(table.sheet.part, "table")}
        for element in chain(sheet.iterfind("{*}mergeCells/{*}mergeCell"), lists.values()):
            if (area := CellRange(element.attrib["ref"])).max_row >= table.header_row:
                used.update(range(area.min_col, area.max_col + 1))
        old = {name: column for name in widths if (column := table.header.number_of(name))}
        new = _free_columns([name for name in widths if name not in old], used, table)
        changed: dict[str, IO[bytes]] = {table.sheet.part: edited}
        if new:
            _show_columns(sheet, {column: widths[name] for name, column in new.items()})
            changed |= {part: serialized(each) for part, each in lists.items() if _widen_list(each, table, new)}
        if _widen_filter(sheet, book, table, new) | bool(old and _recalculate_on_opening(book)):
            changed[package.workbook] = serialized(book)
        _write_sheet(edited, sheet, _edited_rows(table, added, old, new))
        package.save(path, changed, macros=output.suffix.lower() == ".xlsm")


def _survey(table: WorkbookTable) -> tuple[Element, set[int]]:
    """The sheet without its rows, and the columns that hold anything from the header down."""
    used: set[int] = set()
    widest = 1
    for number, row in stored_rows(table.workbook.package, table.sheet):
        widest = max([widest, *(cells := stored_cells(row))])
        if number >= table.header_row:
            used.update(column for column, cell in cells.items() if len(cell))
    sheet = row.getroottree().getroot()
    row.getparent().clear()
    # Some programs record a wrong size, at which others stop reading.
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{get_column_letter(widest)}{number}")
    return sheet, used


def _free_columns(names: Sequence[str], used: set[int], table: WorkbookTable) -> dict[str, int]:
    """Side by side, and right of the header unless the sheet ends there."""
    for first in chain(range(table.header.width + 1, LAST_COLUMN - len(names) + 2), range(1, table.header.width + 1)):
        if first + len(names) <= LAST_COLUMN + 1 and used.isdisjoint(columns := range(first, first + len(names))):
            return dict(zip(names, columns, strict=True))
    raise InputError(
        f"{table.path}: the sheet {table.sheet.name} has no {len(names)} empty columns side by side for the results. "
        "Delete some columns, or write another format, such as .csv."
    )


def _show_columns(sheet: Element, widths: Mapping[int, int]) -> None:
    """Ranges of columns may not overlap, so one that takes in the new columns, perhaps to hide them, is cut."""
    first, last = min(widths), max(widths)
    if (columns := sheet.find("{*}cols")) is None:
        sheet.find("{*}sheetData").addprevious(columns := append(sheet, "cols"))
    for given in sheet.findall("{*}cols/{*}col"):
        low, high = int(given.attrib["min"]), int(given.attrib["max"])
        given.getparent().remove(given)
        for start, end in ((low, min(high, first - 1)), (max(low, last + 1), high)):
            if start <= end:
                append(columns, "col", **{**given.attrib, "min": str(start), "max": str(end)})
    for column, width in widths.items():
        append(columns, "col", min=str(column), max=str(column), width=str(width), customWidth="1")
    columns[:] = sorted(columns.iterfind("{*}col"), key=lambda each: int(each.attrib["min"]))
    for emptied in sheet.findall("{*}cols")[1:]:
        sheet.remove(emptied)
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", _through(dimension.attrib["ref"], last))


def _widen_filter(sheet: Element, book: Element, table: WorkbookTable, new: Mapping[str, int]) -> bool:
    """Sorting by a filter moves only the columns within it, which would part the rows from their results."""
    if (found := sheet.find("{*}autoFilter")) is None or not _widen(found, table, new):
        return False
    for name in book.iterfind("{*}definedNames/{*}definedName[@name='_xlnm._FilterDatabase']"):
        if name.get("localSheetId") == str(table.sheet.position):
            title = table.sheet.name.replace("'", "''")
            name.text = f"'{title}'!{absolute_coordinate(found.get('ref'))}"
    return True


def _widen_list(found: Element, table: WorkbookTable, new: Mapping[str, int]) -> bool:
    """What Excel calls a table sorts like a filter. One that a query fills has its columns from the query."""
    columns = found.find("{*}tableColumns")
    is_plain = found.get("tableType", "worksheet") == "worksheet" and found.get("headerRowCount") != "0"
    if columns is None or not is_plain or not _widen(found, table, new):
        return False
    for own_filter in found.iterfind("{*}autoFilter"):
        _widen(own_filter, table, new)
    ids = [int(column.attrib["id"]) for column in columns.iterfind("{*}tableColumn")]
    for number, name in enumerate(new, max(ids) + 1):
        append(columns, "tableColumn", id=str(number), name=name)
    columns.set("count", str(len(ids) + len(new)))
    return True


def _widen(element: Element, table: WorkbookTable, new: Mapping[str, int]) -> bool:
    """Only a range that starts at the header and reaches the new columns."""
    if not new or not re.fullmatch(r"[A-Z]+\d+(:[A-Z]+\d+)?", reference := element.get("ref", "").replace("$", "")):
        return False
    area = CellRange(reference)
    if area.min_row != table.header_row or not area.min_col < min(new.values()) <= area.max_col + 1:
        return False
    element.set("ref", _through(reference, max(new.values())))
    return True


def _through(reference: str, column: int) -> str:
    """The range, with its right edge at `column` or beyond."""
    area = CellRange(reference)
    area.expand(right=max(column - area.max_col, 0))
    return str(area.coord)


def _recalculate_on_opening(book: Element) -> bool:
    """A formula may count the results that are replaced."""
    if (calculation := book.find("{*}calcPr")) is not None:
        calculation.set("fullCalcOnLoad", "1")
    return calculation is not None


def _edited_rows(
    table: WorkbookTable, added: Iterable[tuple[int, Record]], old: Mapping[str, int], new: Mapping[str, int]
) -> Iterator[Element]:
    waiting, columns = iter(added), {**old, **new}
    due, record = next(waiting, (0, {}))
    for number, stored in stored_rows(table.workbook.package, table.sheet):
        row = deepcopy(stored)
        if number == table.header_row:
            style = stored_cells(row)[table.header.width].get("s")
            _put(row, number, {column: name for name, column in new.items()}, style)
        elif number == due:
            _put(row, number, {column: record.get(name) for name, column in columns.items()})
            due, record = next(waiting, (0, {}))
        yield row


def _put(row: Element, number: int, values: Cells, style: str | None = None) -> None:
    """A cell that is there keeps its style. One with a formula is the user's, and is left alone."""
    cells, rest = stored_cells(row), row.findall("{*}extLst")
    for column, value in values.items():
        if (cell := cells.get(column)) is None:
            cell = cells[column] = append(row, "c")
        if cell.find("{*}f") is None:
            _fill(cell, value, style or cell.get("s"))
    for column, cell in cells.items():
        cell.set("r", f"{get_column_letter(column)}{number}")
    row[:] = [*(cells[column] for column in sorted(cells)), *rest]
    # It is a hint of which columns the row uses, and optional.
    row.attrib.pop("spans", None)


def _fill(cell: Element, value: object, style: str | None) -> None:
    cell.clear()
    if style:
        cell.set("s", style)
    if isinstance(value, bool):
        cell.set("t", "b")
        append(cell, "v").text = str(int(value))
    elif is_number(value):
        append(cell, "v").text = str(value)
    elif text := as_text(value):
        cell.set("t", "inlineStr")
        run = append(append(cell, "is"), "t", **{_SPACE: "preserve"})
        run.text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _write_sheet(file: IO[bytes], sheet: Element, rows: Iterable[Element]) -> None:
    data = sheet.find("{*}sheetData")
    data.text = mark = uuid4().hex
    before, after = serialized(sheet).getvalue().split(mark.encode())
    file.write(before)
    # A row written by itself would declare each of the sheet's namespaces again.
    holder = etree.Element(data.tag, nsmap=data.nsmap)
    for row in rows:
        holder[:] = [row]
        text = etree.tostring(holder, encoding="UTF-8")
        file.write(text[text.index(b">") + 1 : text.rindex(b"<")])
    file.write(after)
