"""The sentences of a document that are worth checking, each as a claim that stands alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from claimline.checking.results import Earlier, Result
from claimline.documents.content import Content, Kind, Segment
from claimline.documents.speakers import label_of
from claimline.errors import InputError
from claimline.methods.spotting.standalone import standing_alone
from claimline.records import Document
from claimline.system.progress import progress_bar
from claimline.text.requests import Request, row_request, single_request

MAX_WORDS = 500_000
MAX_SENTENCES = 50_000

_SENTENCES_AT_ONCE = 500

Spotting = Callable[[Sequence[str]], list[bool]]
"""Says of each sentence whether it is worth checking."""


class Quoted(TypedDict):
    quote: str
    place: str
    speaker: str | None


class ScanResult(Result, Quoted):
    pass


class Listed(Quoted):
    """A claim that has been found, and not checked."""

    id: str
    claim: str
    earlier: list[Earlier]
    skipped: list[str]


@dataclass(frozen=True)
class Spotted:
    id: str
    claim: str
    segment: int
    """Its sentence's index in the document."""
    quoted: Quoted
    is_guessed: bool
    """Whether words of the earlier text were put in for a reference such as "she". They are often the wrong ones."""


@dataclass(frozen=True)
class Scan:
    """A document, and what the user says of all its claims. Raises InputError for what cannot be scanned."""

    name: str
    content: Content
    evidence: Sequence[str] | str | None = None
    date: str | None = None
    speaker: str | None = None

    def __post_init__(self) -> None:
        texts = [each.as_evidence for each in self.content.segments if each.kind is Kind.SENTENCE]
        words = sum(len(text.split()) for text in texts)
        for count, limit, unit in ((words, MAX_WORDS, "words"), (len(texts), MAX_SENTENCES, "sentences")):
            if count > limit:
                raise InputError(f"{self.name} has {count:,} {unit}, and the limit is {limit:,}. Scan it in parts.")
        self.given_documents()

    @property
    def skipped(self) -> list[str]:
        return [f"{self.name} {each}." for each in self.content.left_out]

    def given_documents(self) -> list[Document]:
        return single_request("It was said.", self.evidence, self.date).documents

    def claims(self, spot: Spotting) -> list[Spotted]:
        sentences = [(at, each) for at, each in enumerate(self.content.segments) if each.kind is Kind.SENTENCE]
        texts, speakers = (
            [_said(each) for _, each in sentences],
            [each.speaker or self.speaker for _, each in sentences],
        )
        alone = standing_alone(zip(texts, speakers, strict=True))
        rows = zip(sentences, speakers, alone, _worthy(texts, spot), strict=True)
        found: list[Spotted] = []
        for (at, segment), speaker, claim, worthy in rows:
            if worthy:
                quoted = Quoted(quote=segment.text, place=segment.place, speaker=speaker)
                (by_itself,) = standing_alone([(_said(segment), speaker)])
                found.append(Spotted(str(len(found) + 1), claim, at, quoted, is_guessed=claim != by_itself))
        return found

    def request(self, spotted: Spotted, documents: list[Document]) -> Request:
        row = {"id": spotted.id, "claim": spotted.claim, "date": self.date}
        return replace(row_request(row, 0, f"{self.name}, {spotted.quoted['place']}"), documents=documents)

    def listed(self, spotted: Spotted, earlier: list[Earlier]) -> Listed:
        return {"id": spotted.id, "claim": spotted.claim, **spotted.quoted, "earlier": earlier, "skipped": self.skipped}

    def result(self, spotted: Spotted, result: Result) -> ScanResult:
        skipped, needs_review = [*self.skipped, *result["skipped"]], result["needs_review"] or spotted.is_guessed
        return {**result, **spotted.quoted, "skipped": skipped, "needs_review": needs_review}


def _said(segment: Segment) -> str:
    """Without the speaker's name that opens a turn."""
    label = label_of(segment.as_evidence)
    return segment.as_evidence[label.end :] if label and not label_of(segment.text) else segment.as_evidence


def _worthy(texts: Sequence[str], spot: Spotting) -> Iterator[bool]:
    with progress_bar(f"reading sentences ({len(texts):,})", len(texts)) as bar:
        for start in range(0, len(texts), _SENTENCES_AT_ONCE):
            yield from spot(some := texts[start : start + _SENTENCES_AT_ONCE])
            bar.update(len(some))
