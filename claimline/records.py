"""What flows from claim and documents to a model's input."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, slots=True)
class Document:
    source: str
    text: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """A retrieved sentence. `document` and `position` count from 0 within its claim and its document."""

    document: int
    position: int
    source: str
    text: str
    similarity: float


@dataclass(frozen=True, slots=True)
class Case:
    """A claim with the sentences that a model reads. When no document bears on it, these are the nearest one's."""

    claim: str
    sentences: list[Sentence]
    bears: bool


class Stance(StrEnum):
    SUPPORTS = "supports"
    NEUTRAL = "neutral"
    REFUTES = "refutes"


def in_reading_order(sentences: Iterable[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda sentence: (sentence.document, sentence.position))


def most_similar(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    return sorted(sentences, key=lambda sentence: -sentence.similarity)[:count]


def joined(sentences: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in in_reading_order(sentences))


def passages(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    """Group one claim's sentences by document."""
    by_document: dict[int, list[Sentence]] = {}
    for sentence in in_reading_order(sentences):
        by_document.setdefault(sentence.document, []).append(sentence)
    return list(by_document.values())
