"""A user's file in, and the same table out with its results and reviews."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from claimline.checking.columns import as_columns
from claimline.checking.tables import ClaimsFile, open_claims, write_beside
from claimline.errors import ClaimlineError, InputError
from claimline.labels import VERDICT_OF
from claimline.serving.reviews.records import Checked, Sheet, Upload
from claimline.serving.reviews.store import Store
from claimline.tables.files import SUFFIXES
from claimline.tables.rows import OptionNames, Record, Source
from claimline.text.requests import Request

MAX_ROWS = 20_000

_SUFFIX = re.compile(r"\.[A-Za-z]{1,10}\Z")
_FIELDS = OptionNames(
    column='the field "Column for {}"', encoding='the field "Encoding"', sheet='the field "Worksheet"'
)


def read_sheet(upload: Upload) -> list[Request]:
    with _opened(upload) as (path, claims):
        if len(claims) > MAX_ROWS:
            raise InputError(
                f"{upload.name} has {len(claims):,} rows, and the page takes {MAX_ROWS:,}. "
                "Split it, or use `claimline check --input`."
            )
        return [
            replace(request, error=request.error and request.error.replace(str(path), upload.name))
            for request in claims.requests()
        ]


def reviewed_sheet(store: Store, sheet: Sheet, suffix: str) -> bytes:
    """The user's own columns come from the file that they gave, so that it comes back as it went in."""
    if suffix not in SUFFIXES:
        raise InputError(f'Cannot write a "{suffix}" file. Choose one of {", ".join(SUFFIXES)}.')
    if sheet.checked < sheet.claims:
        raise InputError(f"Only {sheet.checked:,} of {sheet.claims:,} claims are checked. Wait for the rest.")
    claims = list(store.claims(sheet.id))
    with ExitStack() as stack:
        records: ClaimsFile | list[Record]
        if sheet.uploaded:
            _, records = stack.enter_context(_opened(store.upload_of(sheet)))
        else:
            records = list(map(_as_record, claims))
        if len(records) != len(claims):
            raise ClaimlineError(
                f"{sheet.name} reads differently since its upload. `claimline export` gives its reviews."
            )
        path = stack.enter_context(_scratch_file(f"reviewed{suffix}"))
        write_beside(path, records, map(_added_columns, records, claims))
        return path.read_bytes()


def _as_record(checked: Checked) -> Record:
    evidence = [document.text for document in checked.documents]
    return {"id": checked.result["id"], "claim": checked.result["claim"], "evidence": evidence}


def _added_columns(record: Record, checked: Checked) -> Record:
    """A sheet that was reviewed before keeps those reviews, where there is no new one."""
    review = checked.review
    fields = {
        "review_verdict": review and VERDICT_OF.get(review.rating, review.rating),
        "review_rating": review and review.rating,
        "review_date": review and review.date,
    }
    reviewed = {name: value or record.get(name) or None for name, value in as_columns(fields).items()}
    return reviewed | as_columns(checked.result)


@contextmanager
def _opened(upload: Upload) -> Iterator[tuple[Path, ClaimsFile]]:
    with _scratch_file(upload.name) as path:
        path.write_bytes(upload.file)
        source = Source(
            path, ("claim",), ("evidence", "id", "date"), upload.columns, upload.encoding, upload.worksheet, _FIELDS
        )
        with open_claims(source) as claims:
            yield path, claims


@contextmanager
def _scratch_file(name: str) -> Iterator[Path]:
    """The user's name for the file stands in messages, and never in a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "sheet" + "".join(_SUFFIX.findall(name)))
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
