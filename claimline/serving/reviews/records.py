from dataclasses import dataclass, field

from claimline.checking.results import Result
from claimline.records import Document


@dataclass(frozen=True)
class Upload:
    """A user's file, and how to read it. `columns` gives their own name for `claim`, `evidence` or `id`."""

    name: str
    file: bytes
    columns: dict[str, str] = field(default_factory=dict)
    encoding: str | None = None
    worksheet: str | None = None


@dataclass(frozen=True)
class Sheet:
    """An uploaded file, or all the claims that came one at a time."""

    id: int
    name: str
    uploaded: bool
    claims: int
    checked: int
    reviewed: int


@dataclass(frozen=True)
class Review:
    """A person's answer: one of the six ratings, or `unverified`."""

    rating: str
    time: str

    @property
    def date(self) -> str:
        return self.time[:10]


@dataclass(frozen=True)
class Checked:
    """A claim as the reviewer sees it. Its documents and result never change, so a review stays true to them."""

    id: int
    sheet: int
    documents: list[Document]
    result: Result
    time: str
    review: Review | None
