"""A user's table, read into rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory

from claimline.checking.tables import ClaimsFile, open_claims
from claimline.errors import InputError
from claimline.serving.reviews.origins import address_in, day_in
from claimline.serving.reviews.records import Cell, Origin, Row, Upload, Work
from claimline.serving.reviews.review_columns import PREFIX, work_in
from claimline.tables.excel_reading import WorkbookTable
from claimline.tables.rows import OptionNames, Source, TableRow, as_text, is_blank
from claimline.text.files import column_name
from claimline.text.requests import row_request

MAX_ROWS = 20_000
COLUMNS = ("claim", "evidence", "id", "speaker", "date", "url")

_SUFFIX = re.compile(r"\.[A-Za-z]{1,10}\Z")
_FIELDS = OptionNames(column='the list "{}"', encoding='the list "Encoding"', sheet='the list "Worksheet"')
_LONGEST_CELL = 2_000


@dataclass(frozen=True)
class Reading:
    """A row of the file, by its columns' names in lower case, and what is made of it."""

    number: int
    cells: dict[str, object]
    row: Row


def read_sheet(upload: Upload) -> list[Row]:
    with opened(upload) as table:
        if problem := too_many_rows(upload, table):
            raise InputError(problem)
        return [each.row for each in readings(upload, table)]


def too_many_rows(upload: Upload, table: ClaimsFile) -> str | None:
    if len(table) <= MAX_ROWS:
        return None
    return (
        f"{upload.name} has {len(table):,} rows, and the page takes {MAX_ROWS:,}. "
        "Split it, or use `claimline check --input`."
    )


def readings(upload: Upload, table: ClaimsFile) -> Iterator[Reading]:
    picked = {name: column_name(upload.columns.get(name, name)) for name in COLUMNS}
    links = table.original.links() if isinstance(table.original, WorkbookTable) else {}
    for each in table.rows:
        cells = {column_name(name): cell for name, cell in each.record.items()}
        row = _row(each, cells, picked, links.get(each.number, {}), f"{upload.name}, row {each.number}")
        yield Reading(each.number, cells, row)


@contextmanager
def opened(upload: Upload, likely: Sequence[str] | None = None) -> Iterator[ClaimsFile]:
    """With `likely`, no column is needed, and the header is the row that has the most of those names."""
    with scratch_file(upload.name) as path:
        path.write_bytes(upload.file)
        columns = {name: column for name, column in upload.columns.items() if column}
        source = Source(
            path, ("claim",), ("evidence", "id", "date"), columns, upload.encoding, upload.worksheet, _FIELDS
        )
        if likely is not None:
            source = replace(source, required=(), optional=likely, columns={})
        with open_claims(source) as table:
            yield table


@contextmanager
def scratch_file(name: str) -> Iterator[Path]:
    """The user's name for the file stands in messages, and never in a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "sheet" + "".join(_SUFFIX.findall(name)))
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def shown(cell: object) -> str:
    text = as_text(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell).strip()
    return text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL)


def _row(
    given: TableRow, cells: Mapping[str, object], picked: Mapping[str, str], links: Mapping[str, str], where: str
) -> Row:
    ours = {name: cells.get(column) if column else None for name, column in picked.items()}
    request = row_request(ours, 0, where)
    if is_blank(ours["id"]):
        request = replace(request, id="")
    if given.error:
        request = replace(request, documents=[], error=f"{where}: {given.error}")
    url = address_in(ours["url"]) or address_in(links.get(picked["url"]))
    origin = Origin(shown(ours["speaker"]) or None, day_in(ours["date"]), url)
    used = {picked[name] for name in COLUMNS if getattr(origin, name, True)}
    others = [
        Cell(as_text(name).strip(), shown(cell), address_in(links.get(key, cell)))
        for name, cell in given.record.items()
        if (key := column_name(name)) not in used and not key.startswith(PREFIX) and not is_blank(cell)
    ]
    work, added = work_in(cells)
    return Row(request, origin, others, Work(note=work.note) if request.error else work, added)
