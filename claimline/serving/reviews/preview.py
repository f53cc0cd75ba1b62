"""What an upload would give, before it is taken: its columns, its first rows, and every problem at once."""

import codecs
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from claimline.errors import InputError
from claimline.serving.reviews.records import ANSWERS, Row, Upload
from claimline.serving.reviews.review_columns import PREFIX, unknown_rating
from claimline.serving.reviews.sheets import COLUMNS, Reading, opened, readings, shown, too_many_rows
from claimline.tables.excel_reading import worksheet_names
from claimline.tables.rows import as_text, is_blank
from claimline.text.files import column_name

ENCODINGS = ("utf-8", "cp1252", "utf-16", "cp1250", "iso-8859-15", "mac-roman")

_USUAL_NAMES = {
    "claim": ("claim", "claims", "statement", "claim text", "quote", "text"),
    "evidence": ("evidence", "justification", "proof"),
    "id": ("id", "claim id", "ref"),
    "speaker": ("speaker", "claimant", "said by", "who"),
    "date": ("date", "claim date", "said on"),
    "url": ("url", "link", "address"),
}
_LIKELY = (*_USUAL_NAMES["claim"], "evidence", "id", "speaker", "date")
_ROWS_SHOWN, _ROWS_NAMED = 4, 100


@dataclass
class Preview:
    encoding: str | None
    """None for a format that has no choice of one."""
    worksheets: list[str]
    worksheet: str | None
    names: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    first_rows: list[list[str]] = field(default_factory=list)
    rows: int = 0
    reviewed: int = 0
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The file can be taken in spite of these."""


def preview(upload: Upload, *, finds_evidence: bool) -> Preview:
    """What `upload` leaves open is guessed."""
    found = Preview(upload.encoding or _likely_encoding(upload), [], upload.worksheet)
    try:
        if Path(upload.name).suffix.lower() in (".xlsx", ".xlsm"):
            found.worksheets = worksheet_names(io.BytesIO(upload.file), Path(upload.name))
            found.worksheet = upload.worksheet or _likely_worksheet(upload, found.worksheets)
        _read(replace(upload, encoding=found.encoding, worksheet=found.worksheet), found, finds_evidence)
    except InputError as error:
        found.refusals.append(str(error))
    return found


def lacks_evidence(name: str, rows: Sequence[Row]) -> str | None:
    """For a server that searches for none."""
    if any(row.request.documents or row.work.review for row in rows):
        return None
    return _no_evidence(name)


def _no_evidence(name: str) -> str:
    return (
        f"{name} has no evidence, so every claim would be unverified. Choose the column that holds it, or "
        "start `claimline serve` with --corpus DIR to search your documents, or --live to search the news."
    )


def _read(upload: Upload, found: Preview, finds_evidence: bool) -> None:
    with opened(upload, _LIKELY) as table:
        names = dict.fromkeys(name for record in table for name in record if not column_name(name).startswith(PREFIX))
        found.names, found.rows = list(map(as_text, names)), len(table)
        found.first_rows = [[shown(record.get(name)) for name in names] for record in islice(table, _ROWS_SHOWN)]
        found.columns = {name: upload.columns.get(name, _likely_column(name, found.names)) for name in COLUMNS}
        found.refusals += filter(None, [too_many_rows(upload, table)])
    if not found.columns["claim"]:
        found.refusals.append("Choose the column that holds the claims.")
    if found.refusals:
        found.refusals += [_no_evidence(upload.name)] * (not finds_evidence and not found.columns["evidence"])
        return
    with opened(upload := replace(upload, columns=found.columns)) as table:
        read = list(readings(upload, table))
    rows = [each.row for each in read]
    found.rows, found.reviewed = len(rows), sum(bool(row.work.review) for row in rows)
    found.refusals += filter(None, [None if finds_evidence else lacks_evidence(upload.name, rows)])
    found.warnings += _warnings(upload, read, lacking=not finds_evidence and not found.refusals)


def _warnings(upload: Upload, read: Sequence[Reading], *, lacking: bool) -> Iterator[str]:
    """Each problem once, with all its rows."""
    rows_with: dict[str, list[int]] = defaultdict(list)
    ids: set[str] = set()
    for each in read:
        request, origin = each.row.request, each.row.origin
        filled = {name for name, column in upload.columns.items() if not is_blank(each.cells.get(column_name(column)))}
        rating = unknown_rating(each.cells)
        problems = {
            f"{(request.error or '').partition(f'row {each.number}: ')[2]} Such a row is not checked.": request.error,
            "There is no evidence, so the claim will be unverified.": lacking
            and not (request.error or request.documents),
            "An earlier row has the same id.": request.id in ids,
            f'The review "{rating}" is not one of {", ".join(ANSWERS)}, so the row counts as not reviewed.': rating,
            "The date is unreadable, partial or ambiguous, so ClaimReview gets none. Write it as 2024-03-31.": (
                "date" in filled and not origin.date
            ),
            "The address does not begin with http:// or https://, so ClaimReview gets none.": (
                "url" in filled and not origin.url
            ),
        }
        for problem in (problem for problem, holds in problems.items() if holds):
            rows_with[problem].append(each.number)
        ids.update(filter(None, [request.id]))
    for problem, numbers in rows_with.items():
        more = f" and {len(numbers) - _ROWS_NAMED:,} more" * (len(numbers) > _ROWS_NAMED)
        named = ", ".join(map(str, numbers[:_ROWS_NAMED]))
        yield f"Row{'s' * (len(numbers) > 1)} {named}{more}: {problem[0].upper()}{problem[1:]}"


def _likely_column(ours: str, names: Sequence[str]) -> str:
    spellings = {column_name(name).replace("_", " "): name for name in names}
    return next((spellings[usual] for usual in _USUAL_NAMES[ours] if usual in spellings), "")


def _likely_encoding(upload: Upload) -> str | None:
    if Path(upload.name).suffix.lower() not in (".csv", ".tsv", ".txt"):
        return None
    if upload.file.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        upload.file.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def _likely_worksheet(upload: Upload, worksheets: Sequence[str]) -> str | None:
    """The first that seems to have claims."""
    for name in worksheets if len(worksheets) > 1 else ():
        with suppress(InputError), opened(replace(upload, worksheet=name), _LIKELY) as table:
            if _likely_column("claim", list(next(iter(table)))):
                return name
    return next(iter(worksheets), None)
