"""A user's file in, and the same table out with its results and reviews."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from claimline.checking.requests import Request, row_request
from claimline.errors import ClaimlineError, InputError
from claimline.ratings import VERDICT_OF
from claimline.reviews.records import Checked, Sheet
from claimline.reviews.store import Store
from claimline.text.tables import SUFFIXES, Record, read_table, write_rows

MAX_ROWS = 20_000

_SUFFIX = re.compile(r"\.[A-Za-z]{1,10}$")


def read_sheet(name: str, file: bytes) -> list[Request]:
    rows = _rows(name, file)
    if len(rows) > MAX_ROWS:
        raise InputError(
            f"{name} has {len(rows):,} rows, and the page takes {MAX_ROWS:,}. "
            "Split it, or use `claimline check --input`."
        )
    return [row_request(record, number, f"{name}, row {row}") for number, (row, record) in enumerate(rows, 1)]


def reviewed_sheet(store: Store, sheet: Sheet, suffix: str) -> bytes:
    """The user's own columns come from the file that they gave, so that each cell keeps its type."""
    if suffix not in SUFFIXES:
        raise InputError(f'Cannot write a "{suffix}" file. Choose one of {", ".join(SUFFIXES)}.')
    if sheet.checked < sheet.claims:
        raise InputError(f"Only {sheet.checked:,} of {sheet.claims:,} claims are checked. Wait for the rest.")
    claims = list(store.claims(sheet.id))
    own = (
        [record for _, record in _rows(sheet.name, store.file_of(sheet))] if sheet.uploaded else list(map(_own, claims))
    )
    if len(own) != len(claims):
        raise ClaimlineError(f"{sheet.name} reads differently since its upload. `claimline export` gives its reviews.")
    rows = [record | _added(checked) for record, checked in zip(own, claims, strict=True)]
    with _scratch_file(sheet.name, suffix) as path:
        write_rows(path, rows, first=list(dict.fromkeys(name for record in own for name in record)))
        return path.read_bytes()


def _own(checked: Checked) -> Record:
    evidence = [document.text for document in checked.documents]
    return {"id": checked.result["id"], "claim": checked.result["claim"], "evidence": evidence}


def _added(checked: Checked) -> Record:
    review = checked.review
    fields = {
        "review_verdict": review and VERDICT_OF.get(review.rating, review.rating),
        "review_rating": review and review.rating,
        "review_date": review and review.date,
        **checked.result,
    }
    return {f"claimline_{name}": value for name, value in fields.items() if name not in ("id", "claim")}


def _rows(name: str, file: bytes) -> list[tuple[int, Record]]:
    with _scratch_file(name, "".join(_SUFFIX.findall(name))) as path:
        path.write_bytes(file)
        return read_table(path)


@contextmanager
def _scratch_file(name: str, suffix: str) -> Iterator[Path]:
    """The user's name for the file stands in messages, and never in a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"sheet{suffix}")
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
