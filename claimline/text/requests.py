"""From what a user gives to a claim and its documents. A user's own evidence is never filtered."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from claimline.errors import InputError
from claimline.records import Document
from claimline.text.dates import RELATIVE, claim_date
from claimline.text.files import column_name
from claimline.text.language import foreign_language

MAX_CLAIM_CHARACTERS = 2_000
MAX_DOCUMENTS = 500
MAX_EVIDENCE_CHARACTERS = 1_000_000

_STRING = r"'(?:[^'\\]|\\.)*+'" + r'|"(?:[^"\\]|\\.)*+"'
_LIST = re.compile(rf"\[\s*+(?:(?:{_STRING})[\s,]*+)*+\]")


@dataclass(frozen=True)
class Request:
    id: str
    claim: str | None
    documents: list[Document] = field(default_factory=list)
    error: str | None = None
    date: str | None = None
    """When the claim was made, as 2024-03-31."""


def single_request(claim: object, evidence: object, date: object = None) -> Request:
    """Raises InputError for a claim or evidence that cannot be checked. A claim in another language is flagged."""
    text = _claim(claim)
    return _flagged(Request("1", text, _documents(evidence), date=_date(date, text)), "")


def row_request(row: Mapping[str, object], number: int, where: str) -> Request:
    """A row that cannot be checked carries its error, so that the others go on. Its id defaults to `number`."""
    cells = {column_name(name): value for name, value in row.items()}
    given_id, claim = cells.get("id"), cells.get("claim")
    # A table reads whole numbers as floats when one cell of the column is empty.
    claim_id = str(
        number
        if _is_blank(given_id)
        else int(given_id)
        if isinstance(given_id, float) and given_id.is_integer()
        else given_id
    )
    claim_id = claim_id.strip()
    try:
        text = _claim(claim)
        # A sheet's dates may be kept for another purpose, so one is read only where the claim depends on it.
        date = _date(cells.get("date"), text) if RELATIVE.search(text) else None
        return _flagged(Request(claim_id, text, _documents(cells.get("evidence")), date=date), f"{where}: ")
    except InputError as error:
        return Request(claim_id, claim if isinstance(claim, str) else None, error=f"{where}: {error}")


def with_found(request: Request, found: Sequence[Document]) -> Request:
    """Found documents follow the user's own, as far as the limits leave room."""
    documents = list(request.documents)
    room = MAX_EVIDENCE_CHARACTERS - sum(len(document.text) for document in documents)
    for document in found:
        if len(documents) < MAX_DOCUMENTS and len(document.text) <= room:
            documents.append(document)
            room -= len(document.text)
    return replace(request, documents=documents)


def _flagged(request: Request, where: str) -> Request:
    if language := foreign_language(str(request.claim)):
        return replace(
            request,
            error=f'{where}The claim is not in English (it reads as "{language}"), so it is not rated. '
            "Translate it and its evidence.",
        )
    return request


def _claim(claim: object) -> str:
    if _is_blank(claim):
        raise InputError("The claim is blank. Give the statement to check.")
    text = _text(claim, "claim")
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise InputError(
            f"The claim has {len(text):,} characters, and the limit is {MAX_CLAIM_CHARACTERS:,}. "
            "Check one statement at a time."
        )
    return text


def _date(date: object, claim: str) -> str | None:
    return None if _is_blank(date) else claim_date(str(date).strip().removesuffix(".0"), claim).isoformat()


def _documents(evidence: object) -> list[Document]:
    if isinstance(evidence, str) and len(evidence) <= MAX_EVIDENCE_CHARACTERS:
        evidence = _list_in(evidence)
    given = list(evidence) if isinstance(evidence, list | tuple | np.ndarray | pd.Series) else [evidence]
    documents = [
        Document(f"document {number}", _text(text, "evidence"))
        for number, text in enumerate(given, 1)
        if not _is_blank(text)
    ]
    characters = sum(len(document.text) for document in documents)
    if len(documents) > MAX_DOCUMENTS or characters > MAX_EVIDENCE_CHARACTERS:
        raise InputError(
            f"The evidence has {characters:,} characters in {len(documents):,} documents, and the limits are "
            f"{MAX_EVIDENCE_CHARACTERS:,} and {MAX_DOCUMENTS}. Leave out what does not concern the claim."
        )
    return documents


def _list_in(cell: str) -> object:
    """A table's cell holds a list as JSON or, when pandas saved it, as Python or NumPy. Any other text stays a text."""
    if _LIST.fullmatch(cell.strip()):
        with suppress(ValueError):
            return json.loads(cell)
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(item) for item in re.findall(_STRING, cell)]
    return cell


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"The {what} must be text, and is of type {type(value).__name__}. Give it as text.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f"The {what} is not valid Unicode. Save it as UTF-8.") from None
    return str(value)


def _is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True
