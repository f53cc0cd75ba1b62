"""Rated claims that users drop in data/incoming."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from pathlib import Path

from claimline.corpora.incoming.ledger import Ledger
from claimline.corpora.support.claims import INCOMING_CORPUS, SourceClaim
from claimline.corpora.support.leaks import leak_in
from claimline.corpora.support.scale import parse_rating
from claimline.corpora.support.settings import BatchForm
from claimline.corpora.support.splits import split_of
from claimline.errors import InputError
from claimline.records import Document
from claimline.system.digests import digest
from claimline.tables.files import stream_table, text_cells
from claimline.tables.rows import OptionNames, Record, Source
from claimline.text.identity import claim_key
from claimline.text.requests import MAX_CLAIM_CHARACTERS, row_request
from claimline.text.sentences import split_sentences

TAKEN, BAD, QUARANTINED, REPLACED, LEAKY = "taken", "bad", "quarantined", "replaced", "leaky"

_ALIKE = 0.6
_REQUIRED, _OPTIONAL = ("claim", "evidence", "rating"), ("id", "date", "topic", "url", "correction")
_OPTIONS = OptionNames(
    *(f"`{name}` under ingest_new.files in params.yaml" for name in ("columns", "encoding", "sheet"))
)


@dataclass
class Row:
    """A row of a file, and what became of it."""

    id: str
    file: str
    row: int
    text: str = ""
    date: str = ""
    content: str = ""
    """The digest of its claim, evidence and rating, and of its correction if it has one."""
    rated: str = ""
    """The same without the correction, so that adding one does not free a row from quarantine."""
    fate: str = TAKEN
    reason: str = ""
    claim: SourceClaim | None = field(default=None, repr=False)


def read_incoming(
    folder: Path, ledger: Ledger, spellings: Mapping[str, str], forms: Mapping[str, BatchForm]
) -> list[Row]:
    """Every row of every file. Of two rows for one claim, the later one stands."""
    held = {content: batch.version for batch in ledger.quarantined for content in batch.rows}
    rows: list[Row] = []
    by_wording: dict[str, Row] = {}
    by_id: dict[str, list[Row]] = defaultdict(list)
    for row in _rows(folder, ledger, spellings, forms):
        rows.append(row)
        if version := held.get(row.content) or held.get(row.rated):
            row.fate, row.reason = QUARANTINED, f"quarantined with version {version}"
        if row.fate != TAKEN or row.claim is None:
            continue
        wording, namesakes = _wording(row.text), by_id[row.id]
        # Files often number their rows from 1, so an id alone does not make a row a correction.
        corrected = next((earlier_row for earlier_row in reversed(namesakes) if _is_correction(row, earlier_row)), None)
        if namesakes:
            row.id = row.claim.id = corrected.id if corrected else f"{row.id}-{wording[:8]}"
        for earlier in (corrected, by_wording.get(wording)):
            if earlier and earlier.claim:
                row.claim.split = earlier.claim.split
                if earlier.fate == TAKEN:
                    earlier.fate, earlier.reason = REPLACED, f"replaced by {row.file}, row {row.row}"
        by_wording[wording] = row
        namesakes[:] = [*(namesake for namesake in namesakes if namesake.id != row.id), row]
    return rows


def _wording(text: str) -> str:
    """Finer than a claim's key, to which 1.5 and 15 are the same."""
    return digest(claim_key(text), re.findall(r"[-\u2212]?\d+(?:\.\d+)?", text.replace(",", "")))[:16]


def _rows(folder: Path, ledger: Ledger, spellings: Mapping[str, str], forms: Mapping[str, BatchForm]) -> Iterator[Row]:
    for name in ledger.in_order(folder):
        form = next((given for pattern, given in forms.items() if fnmatchcase(name, pattern)), BatchForm())
        source = Source(folder / name, _REQUIRED, _OPTIONAL, **form.model_dump(), options=_OPTIONS)
        for number, record, error in stream_table(source):
            row = _row(source.renamed(record), name, number, spellings)
            yield replace(row, fate=BAD, reason=error, content="", rated="", claim=None) if error else row


def _row(record: Record, file: str, number: int, spellings: Mapping[str, str]) -> Row:
    where, cells = f"{file}, row {number}", text_cells(record)
    # Its date is that of the rating.
    request = row_request(record | {"date": None}, 0, where)
    text = " ".join((request.claim or "").encode(errors="replace").decode().split())
    claim_id = request.id.strip() if cells.get("id") else _wording(text or where)
    row = Row(f"new-{claim_id}", file, number, text, cells.get("date", ""))
    try:
        if request.error:
            raise InputError(request.error)
        rating = parse_rating(cells.get("rating", ""), where, spellings)
        if not request.documents:
            raise InputError("The evidence is blank. Give the text on which the rating rests.")
    except InputError as error:
        row.fate, row.reason = BAD, " ".join(str(error).removeprefix(f"{where}: ").split())
        return row
    row.rated = digest(text, [" ".join(each.text.split()) for each in request.documents], rating)[:16]
    correction = " ".join(cells.get("correction", "").encode(errors="replace").decode().split())
    if correction == text or len(correction) > MAX_CLAIM_CHARACTERS:
        correction = ""
    row.content = digest(row.rated, correction)[:16] if correction else row.rated
    documents = [Document(each.source, kept) for each in request.documents if (kept := _without_leaks(each.text))]
    if not documents:
        row.fate, row.reason = LEAKY, "all its evidence quotes a fact-checker or a rating"
        return row
    topics = [topic for part in re.split(r"[,;|\[\]'\"]", cells.get("topic", "")) if (topic := part.strip())]
    split = split_of(claim_key(text))
    row.claim = SourceClaim(
        row.id, INCOMING_CORPUS, text, rating, split, file, number, cells.get("url", ""), topics, documents
    )
    row.claim.correction = correction
    return row


def _without_leaks(text: str) -> str:
    if not leak_in("", " ".join(text.split())):
        return text
    kept = " ".join(sentence for sentence in split_sentences(text) if not leak_in("", sentence))
    return "" if leak_in("", kept) else kept


def _is_correction(row: Row, earlier: Row) -> bool:
    assert row.claim and earlier.claim
    alike = SequenceMatcher(None, row.text.casefold().split(), earlier.text.casefold().split()).ratio() >= _ALIKE
    return alike or _wording(row.text) == _wording(earlier.text) or row.claim.documents == earlier.claim.documents
