"""People's work as the columns of a download, and back from those when the file is uploaded again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from claimline.checking.columns import as_columns
from claimline.records import Document
from claimline.serving.reviews.origins import day_in
from claimline.serving.reviews.records import ANSWERS, Checked, Correction, Review, Work
from claimline.tables.delimited import unguarded
from claimline.tables.rows import Record, as_text, is_blank

PREFIX = "claimline_"

_REVIEW = "claimline_review_"
_OF_THE_RATING = [f"{_REVIEW}{name}" for name in ("verdict", "rating", "date", "by")]
_CORRECTION, _STATUS = "claimline_correction", "claimline_correction_status"
_DOCUMENTS = TypeAdapter(list[Document])
# Half of what a cell of Excel holds, since JSON's escapes take room.
_CHARACTERS_OF_EVIDENCE = 16_000


def columns_of(checked: Checked, kept: Mapping[str, object]) -> Record:
    """People's work, then the model's result. `kept` is a row whose own rating stays, because it was never read."""
    review, work = checked.review, checked.work
    rating = [review.verdict, review.rating, review.date, review.reviewer] if review else [None] * 4
    finished = {
        "correction": checked.approved_correction,
        "note": work.note,
        "beside_the_point": _as_cell(work.aside),
        "added_evidence": _as_cell(checked.added),
    }
    columns = {name: value or kept.get(name) or None for name, value in zip(_OF_THE_RATING, rating, strict=True)}
    columns |= {f"{_REVIEW}{name}": value or None for name, value in finished.items()}
    for name, value in as_columns(checked.result).items():
        columns |= {name: value, _STATUS: checked.correction_status} if name == _CORRECTION else {name: value}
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
