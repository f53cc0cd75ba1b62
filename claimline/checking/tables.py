"""The files of `check --input` and `--output`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from claimline.checking.columns import as_columns
from claimline.checking.results import Result
from claimline.errors import InputError
from claimline.tables.files import Original, add_columns, open_original, stream_table, text_cells
from claimline.tables.lines import lines_of
from claimline.tables.rows import Record, Source, TableRow
from claimline.tables.spool import Spool, spooled
from claimline.text.requests import Request, row_request

MAX_ROWS = 1_000_000


@dataclass(frozen=True)
class ClaimsFile:
    """A copy on disk of the whole table: a fault in its last row is found first, and a later edit changes nothing."""

    source: Source
    rows: Spool[TableRow]
    original: Original | None

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Record]:
        return (row.record for row in self.rows)

    @property
    def has_evidence(self) -> bool:
        return any(text_cells(self.source.renamed(record)).get("evidence") not in (None, "", "[]") for record in self)

    def requests(self) -> Iterator[Request]:
        for place, (number, record, error) in enumerate(self.rows, 1):
            where = f"{self.source.path}, row {number}"
            request = row_request(self.source.renamed(record), place, where)
            yield replace(request, documents=[], error=f"{where}: {error}") if error else request


@contextmanager
def open_claims(source: Source) -> Iterator[ClaimsFile]:
    with (
        open_original(source) as original,
        spooled(_with_unread_lines(source, _within_limit(source, original))) as rows,
    ):
        yield ClaimsFile(source, rows, original)


def write_table(path: Path, records: Sequence[Record] | ClaimsFile, results: Iterable[Result]) -> None:
    """The user's own columns, then the result's as `claimline_verdict` and so on."""
    write_beside(path, records, map(as_columns, results))


def write_beside(path: Path, records: Sequence[Record] | ClaimsFile, added: Iterable[Record]) -> None:
    if isinstance(records, ClaimsFile):
        add_columns(path, records.rows, added, records.original)
    else:
        add_columns(path, [TableRow(number, record) for number, record in enumerate(records, 1)], added, None)


def _with_unread_lines(source: Source, rows: Iterable[TableRow]) -> Iterator[TableRow]:
    """A line that is no JSON object has no cells, and its text would be missing from the output."""
    has_lines = source.path.suffix.lower() in (".jsonl", ".ndjson") and source.path.is_file()
    lines = enumerate(lines_of(source), 1)
    for row in rows:
        if has_lines and not row.record:
            text = next((line for number, line in lines if number == row.number), "")
            yield row._replace(record={"claimline_unread_line": text.strip()})
        else:
            yield row


def _within_limit(source: Source, original: Original | None) -> Iterator[TableRow]:
    for count, row in enumerate(stream_table(source, original), 1):
        if count > MAX_ROWS:
            raise InputError(
                f"{source.path} has more rows than the limit of {MAX_ROWS:,}. Split it into smaller files."
            )
        yield row
