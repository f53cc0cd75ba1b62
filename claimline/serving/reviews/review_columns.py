"""People's work as the columns of a download, and back from those when the file is uploaded again."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from claimline.checking.columns import as_columns
from claimline.records import Document
from claimline.serving.reviews.origins import day_in
from claimline.serving.reviews.records import ANSWERS, Checked, Correction, Review, Work
from claimline.tables.delimited import unguarded
from claimline.tables.rows import Record, as_text, is_blank
from claimline.text.files import column_name

PREFIX = "claimline_"

_REVIEW = "claimline_review_"
_CORRECTION, _STATUS = "claimline_correction", "claimline_correction_status"
_DOCUMENTS = TypeAdapter(list[Document])
# Half of what a cell of Excel holds, since JSON's escapes take room.
_CHARACTERS_OF_EVIDENCE = 16_000


def columns_of(checked: Checked, uploaded: Record, ever_set: Collection[str]) -> Record:
    """People's work, then the model's result.

    `ever_set` names the fields of the work that the store has held. The cells of any other were never taken in, as
    in a row with an error, so they stay as they were `uploaded`.
    """
    review, work = checked.review, checked.work
    cells = {column_name(name): cell for name, cell in uploaded.items() if not is_blank(cell)}
    rating = [review.verdict, review.rating, review.date, review.reviewer] if review else [None] * 4
    by_field: dict[str, Record] = {
        "review": dict(zip(("verdict", "rating", "date", "by"), rating, strict=True)),
        "correction": {"correction": checked.approved_correction},
        "note": {"note": work.note},
        "aside": {"beside_the_point": _as_cell(work.aside)},
        "added": {"added_evidence": _as_cell(checked.added)},
    }
    columns = {
        _REVIEW + name: value or (None if field in ever_set else cells.get(_REVIEW + name))
        for field, values in by_field.items()
        for name, value in values.items()
    }
    for name, value in as_columns(checked.result).items():
        columns |= {name: value, _STATUS: checked.correction_status} if name == _CORRECTION else {name: value}
    # The model's earlier wording is the only record of what a person approved or rejected.
    if checked.result["error"] and cells.get(_STATUS) in ("approved", "edited", "rejected"):
        columns |= {name: cells.get(name) for name in (_CORRECTION, _STATUS)}
    return columns


def work_in(cells: Mapping[str, object]) -> tuple[Work, list[Document]]:
    """With the evidence that was added. `cells` are by their columns' names in lower case."""

    def text(name: str) -> str:
        return unguarded(as_text(cells.get(name))).strip()

    rating, day = _rating(cells), day_in(cells.get(f"{_REVIEW}date"))
    review = Review(rating, f"{day}T00:00:00+00:00" if day else "", text(f"{_REVIEW}by") or None)
    correction = None
    if approved := text(f"{_REVIEW}correction"):
        correction = Correction(approved, approved=True)
    elif text(_STATUS) == "rejected":
        correction = Correction(text(_CORRECTION), approved=False)
    aside, added = (_documents_in(cells.get(f"{_REVIEW}{name}")) for name in ("beside_the_point", "added_evidence"))
    return Work(0, review if rating in ANSWERS else None, correction, text(f"{_REVIEW}note"), aside), added


def unknown_rating(cells: Mapping[str, object]) -> str | None:
    rating = _rating(cells)
    return rating if rating and rating not in ANSWERS else None


def _rating(cells: Mapping[str, object]) -> str:
    return "-".join(as_text(cells.get(f"{_REVIEW}rating")).casefold().split())


def _as_cell(documents: Sequence[Document]) -> list[dict[str, str]]:
    room = _CHARACTERS_OF_EVIDENCE
    if sum(len(each.text) for each in documents) > room:
        room //= len(documents)
    return [{"source": each.source, "text": each.text[:room] + "…" * (len(each.text) > room)} for each in documents]


def _documents_in(cell: object) -> list[Document]:
    if not is_blank(cell):
        with suppress(ValidationError):
            return _DOCUMENTS.validate_json(as_text(cell))
    return []
