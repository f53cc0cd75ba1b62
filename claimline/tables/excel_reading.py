"""The table in an Excel workbook."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import IO

from openpyxl.utils.cell import range_boundaries

from claimline.errors import InputError
from claimline.tables.excel_cells import Cells, Sheet, Workbook
from claimline.tables.excel_package import Package, damage_explained
from claimline.tables.header import Header, likeliest_header
from claimline.tables.rows import Source, TableRow, as_text
from claimline.text.files import TITLE_ROWS, best_header, column_name, require_within_limit


class WorkbookTable:
    def __init__(self, source: Source, file: IO[bytes]) -> None:
        self.path = source.path
        with damage_explained(self.path):
            self.workbook = Workbook(Package(file, self.path))
            self.sheet, self.header_row, names = _find_table(self.workbook, source)
        self.header = Header([as_text(names.get(column)) for column in range(1, max(names, default=0) + 1)], source)

    def rows(self) -> Iterator[TableRow]:
        characters = 0
        with damage_explained(self.path):
            for number, cells in self.workbook.rows(self.sheet):
                if cells and number > self.header_row and not self.header.repeats_in(cells.values()):
                    # A workbook stores a text once, however many cells hold it.
                    characters += sum(len(value) for value in cells.values() if isinstance(value, str))
                    require_within_limit(characters, f"{self.path}, as text,")
                    yield TableRow(number, self.header.sparse_record(cells))

    def links(self) -> dict[int, dict[str, str]]:
        """The addresses behind cells, by row and by column name in lower case. A range counts as its first cell."""
        links: dict[int, dict[str, str]] = defaultdict(dict)
        with damage_explained(self.path):
            package = self.workbook.package
            if not (addresses := package.addresses(self.sheet.part)):
                return {}
            (last,) = deque(package.stream(self.sheet.part, "sheetData", "row"), maxlen=1)
            for link in last.getroottree().iterfind("{*}hyperlinks/{*}hyperlink"):
                column, row, *_ = range_boundaries(link.attrib["ref"])
                address = next((addresses.get(key) for name, key in link.items() if name.endswith("}id")), None)
                if address and row and column:
                    anchor = f"#{link.get('location')}" if link.get("location") else ""
                    links[row][self.header.key_of(column)] = address + anchor
        return links


def worksheet_names(file: IO[bytes], path: Path) -> list[str]:
    """Of those that are not hidden."""
    with damage_explained(path):
        return [sheet.name for sheet in Workbook(Package(file, path)).sheets if sheet.visible]


def read_excel(source: Source) -> Iterator[TableRow]:
    with source.path.open("rb") as file:
        yield from WorkbookTable(source, file).rows()


def _find_table(workbook: Workbook, source: Source) -> tuple[Sheet, int, Cells]:
    """The one sheet that has the needed columns, with its header's number and cells."""
    found, guesses = [], []
    for sheet in _candidates(workbook, source):
        head = takewhile(lambda row: row[0] <= TITLE_ROWS, workbook.rows(sheet))
        rows = [((number, cells), list(map(as_text, cells.values()))) for number, cells in head if cells]
        if header := best_header(rows, list(source.needed), source.wanted):
            found.append((sheet, *header[0]))
        elif rows:
            guesses.append(likeliest_header((names for _, names in rows), source))
    if not found:
        raise source.lacks(likeliest_header(guesses, source))
    if len(found) > 1:
        option = source.options.sheet
        raise InputError(
            f"{source.path} has such a table on several sheets: {', '.join(entry[0].name for entry in found)}. "
            + (f"Choose one with {option}." if option else "Save each as a file of its own.")
        )
    return found[0]


def _candidates(workbook: Workbook, source: Source) -> list[Sheet]:
    if source.sheet is None:
        if sheets := [sheet for sheet in workbook.sheets if sheet.visible]:
            return sheets
        raise InputError(f"{source.path} has no sheet of cells that is not hidden. Unhide the one with the table.")
    if sheets := [sheet for sheet in workbook.sheets if column_name(sheet.name) == column_name(source.sheet)]:
        return sheets
    names = ", ".join(sheet.name for sheet in workbook.sheets)
    raise InputError(f"{source.path} has no sheet named {source.sheet}, only {names}. Name one of those.")
