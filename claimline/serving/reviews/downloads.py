"""A sheet as a table, with its results and people's work."""

from contextlib import ExitStack

from claimline.checking.tables import ClaimsFile, write_beside
from claimline.errors import ClaimlineError, InputError
from claimline.serving.reviews.records import Checked, Sheet
from claimline.serving.reviews.review_columns import columns_of
from claimline.serving.reviews.sheets import opened, scratch_file
from claimline.serving.reviews.store import Store
from claimline.tables.files import SUFFIXES
from claimline.tables.rows import Record


def reviewed_sheet(store: Store, sheet: Sheet, suffix: str) -> bytes:
    """The user's own columns come from the file that they gave, so that it comes back as it went in."""
    if suffix not in SUFFIXES:
        raise InputError(f'Cannot write a "{suffix}" file. Choose one of {", ".join(SUFFIXES)}.')
    if sheet.checked < sheet.claims:
        raise InputError(f"Only {sheet.checked:,} of {sheet.claims:,} claims are checked. Wait for the rest.")
    claims, ever_set = list(store.claims(sheet.id)), store.ever_set(sheet.id)
    with ExitStack() as stack:
        records: ClaimsFile | list[Record]
        if sheet.kind == "table":
            records = stack.enter_context(opened(store.upload_of(sheet)))
        else:
            records = list(map(_as_record, claims))
        if len(records) != len(claims):
            raise ClaimlineError(
                f"{sheet.name} reads differently since its upload. `claimline export` gives its reviews."
            )
        path = stack.enter_context(scratch_file(f"reviewed{suffix}"))
        added = (columns_of(each, row, ever_set.get(each.id, ())) for row, each in zip(records, claims, strict=True))
        write_beside(path, records, added)
        return path.read_bytes()


def _as_record(checked: Checked) -> Record:
    claim = {"id": checked.result["id"], "claim": checked.result["claim"]}
    evidence = {"evidence": [document.text for document in checked.given]}
    return claim | evidence | vars(checked.origin) | {cell.name: cell.text for cell in checked.cells}
