"""What the reader gives."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from claimline.documents.places import PlacedDocument, PlacedText

MAX_CHARACTERS = 20_000_000
MAX_CELLS = 500_000


class Unreadable(Exception):
    """A file or an article gives no text. The message follows its name and "is left out:"."""


class Kind(StrEnum):
    HEADING = "heading"
    SENTENCE = "sentence"
    ROW = "row"


@dataclass(frozen=True, slots=True)
class Segment:
    kind: Kind
    text: str
    """As the document has it. A row has its caption and its column names."""
    place: str
    """Where it starts: a page, a heading, cells, a time or a line."""
    page: int | None
    speaker: str | None
    paragraph: int
    """The same number for the sentences of one paragraph, and for the rows of one table."""
    as_evidence: str
    """On one line, without footnote marks. In a transcript, a turn opens with its speaker's name, as in the file."""


@dataclass(frozen=True)
class Content:
    title: str
    """Empty if the document has none."""
    segments: list[Segment]
    left_out: tuple[str, ...] = ()
    """The parts that could not be read, each with its remedy. Each follows the file's name."""
    notices: tuple[str, ...] = ()
    """What else a user should know of the reading. Each follows the file's name."""

    def documents(self, name: str) -> list[PlacedDocument]:
        """One for each page, if there are pages. Each starts with the title, if the text shows one."""
        first = self.segments[0]
        title = [PlacedText(first.as_evidence, first.place)] if first.kind is Kind.HEADING else []
        documents = []
        for page, segments in groupby(sorted(self.segments, key=lambda each: each.page or 0), lambda each: each.page):
            lines = [PlacedText(each.as_evidence, each.place) for each in segments]
            source = f"{name}, page {page}" if page else name
            documents.append(PlacedDocument(source, lines if page == first.page else title + lines))
        return documents


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def require_few_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise Unreadable(f"it has more than the limit of {MAX_CHARACTERS:,} characters. Split it")


def require_few_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"its tables have more than the limit of {MAX_CELLS:,} cells. Split it")
