"""What the review page sends."""

from typing import Annotated, Any, Literal

from fastapi import Path
from pydantic import BaseModel, ConfigDict, Field

from claimline.serving.reviews.finding import LARGEST_ID, Filter, State
from claimline.text.files import Text
from claimline.text.requests import MAX_CLAIM_CHARACTERS, MAX_DOCUMENTS

MAX_NOTE_CHARACTERS = 10_000

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
Line = Annotated[str, Field(max_length=255)]
Key = Annotated[str, Field(pattern=r"^\w{1,64}$")]
"""The page sends the same one when it tries again, so that work whose answer was lost is stored once."""


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Place(_Body):
    """A filter, and a place in its list."""

    state: State = "all"
    verdict: Line = ""
    reviewer: Line = ""
    words: Line = ""
    since: Number = LARGEST_ID
    claim: Number = 0
    page: Number = 0
    towards: Literal["to-do", "next", "previous"] = "to-do"

    @property
    def filter(self) -> Filter:
        return Filter(self.state, self.verdict, self.reviewer, self.words, self.since)


class _Change(_Body):
    was: Any
    key: Key
    dissent: bool = False


class _Rating(_Body):
    rating: Line
    check: Number


class _Decision(_Body):
    text: Annotated[str, Field(pattern=r"\S", max_length=MAX_CLAIM_CHARACTERS)]
    approved: bool


class _Passage(_Body):
    source: Text
    text: Annotated[str, Field(pattern=r"\S")]


class _ReviewChange(_Change):
    field: Literal["review"]
    value: _Rating | None


class _CorrectionChange(_Change):
    field: Literal["correction"]
    value: _Decision | None


class _NoteChange(_Change):
    field: Literal["note"]
    value: Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS)]


class _AsideChange(_Change):
    field: Literal["aside"]
    value: Annotated[list[_Passage], Field(max_length=100)]


ChangeBody = _ReviewChange | _CorrectionChange | _NoteChange | _AsideChange


class TableForm(_Body):
    """A column that is left out is guessed, or has our own name. An empty one is none."""

    name: Annotated[Line, Field(min_length=1)]
    claim: Line | None = None
    evidence: Line | None = None
    id: Line | None = None
    speaker: Line | None = None
    date: Line | None = None
    url: Line | None = None
    encoding: Line = ""
    worksheet: Line = ""
    key: Key | None = None


class Given(_Body):
    """A source or a speech: typed text, or a file in base64."""

    name: Line = ""
    text: Text = ""
    file: Text | None = None


class MoreEvidence(_Body):
    sources: Annotated[list[Given], Field(max_length=MAX_DOCUMENTS)] = []


class _WithOrigin(MoreEvidence):
    speaker: Line = ""
    date: Line = ""
    url: Text = ""


class PastedClaim(_WithOrigin):
    claim: str


class PastedSpeech(_WithOrigin):
    speech: Given
