"""What the review store holds."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from claimline.checking.results import Result
from claimline.labels import SOURCE_RATINGS, UNVERIFIED, VERDICT_OF
from claimline.records import Document
from claimline.system.digests import digest
from claimline.text.requests import Request

ANSWERS = (*SOURCE_RATINGS, UNVERIFIED)

SheetKind = Literal["table", "document", "single"]
"""An uploaded table, a scanned document, or all the claims that came one at a time."""


@dataclass(frozen=True)
class Upload:
    """A user's table, and how to read it. `columns` gives their name for each of ours, or "" if they have none."""

    name: str
    file: bytes
    columns: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    worksheet: str | None = None


@dataclass(frozen=True)
class Origin:
    """Who made a claim, when and where."""

    speaker: str | None = None
    date: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Cell:
    """One of the user's own columns."""

    name: str
    text: str
    url: str | None = None


@dataclass(frozen=True)
class Review:
    """A person's answer: one of the six ratings, or `unverified`. `check` is the one whose evidence they saw."""

    rating: str
    time: str
    reviewer: str | None = None
    check: int = 0

    @property
    def date(self) -> str:
        return self.time[:10]

    @property
    def verdict(self) -> str:
        return VERDICT_OF.get(self.rating, self.rating)


@dataclass(frozen=True)
class Correction:
    """A wording that a person approved or rejected."""

    text: str
    approved: bool


@dataclass(frozen=True)
class Work:
    """All that people can change of a claim. `aside` holds the cited passages that are beside the point."""

    check: int = 0
    review: Review | None = None
    correction: Correction | None = None
    note: str = ""
    aside: list[Document] = field(default_factory=list)


@dataclass(frozen=True)
class Row:
    """A claim on its way in. An empty id is filled by the store. A row that was downloaded before brings its work."""

    request: Request
    origin: Origin = Origin()
    cells: list[Cell] = field(default_factory=list)
    work: Work = Work()
    added: list[Document] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """The same for a repeat: one claim, from one origin, with the same evidence."""
        texts = [self.request.claim or "", *(document.text for document in self.request.documents)]
        return digest([" ".join(text.split()) for text in texts], vars(self.origin))[:32]


@dataclass(frozen=True)
class Step:
    """One change, to a field of a claim's `Work` or to a sheet. `author` is None for what has no known author."""

    id: int
    author: str | None
    time: str
    kind: Literal["change", "undo", "dissent", "import", "add", "delete", "restore"]
    """A dissent is an answer that gave way to a colleague's. It changes nothing."""
    field: str | None
    value: Any


@dataclass(frozen=True)
class Sheet:
    id: int
    name: str
    kind: SheetKind
    claims: int
    checked: int
    reviewed: int
    revision: int
    """The last step on any of its claims."""
    last: Step | None
    """How it was added, deleted or restored."""


@dataclass(frozen=True)
class Checked:
    """A claim with one of its checks. A check never changes, so a review stays true to what its author saw."""

    id: int
    sheet: int
    fingerprint: str
    revision: int
    origin: Origin
    cells: list[Cell]
    work: Work
    asked: Request
    """With the documents that came with the claim, then those that were `added` since."""
    added: list[Document]
    documents: list[Document]
    """Those that were read, found ones included."""
    result: Result
    time: str

    @property
    def review(self) -> Review | None:
        return self.work.review

    @property
    def given(self) -> list[Document]:
        return self.asked.documents[: len(self.asked.documents) - len(self.added)]

    @property
    def approved_correction(self) -> str | None:
        decided = self.work.correction
        return decided.text if decided and decided.approved else None

    @property
    def correction_status(self) -> str | None:
        return correction_status(self.result["correction"], self.work.correction)


def correction_status(proposed: str | None, decided: Correction | None) -> str | None:
    """A rejection is of one wording, so another that a later check proposes is automatic again."""
    if decided and decided.approved:
        return "approved" if decided.text == proposed else "edited"
    if not proposed:
        return None
    return "rejected" if decided and decided.text == proposed else "automatic"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
