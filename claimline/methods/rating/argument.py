"""One document's argument on a claim, with every round that it went through."""

from dataclasses import dataclass, field

from claimline.methods.rating.settings import ArgumentSettings
from claimline.records import Case, Sentence, Stance, in_reading_order, most_similar, passages


@dataclass(frozen=True)
class Round:
    text: str
    feedback: str
    aligned: bool
    dropped: bool = False
    """The text calls its evidence unrelated to the claim, or there is no text."""


@dataclass
class Argument:
    claim: str
    excerpt: list[Sentence]
    rounds: list[Round] = field(default_factory=list)
    stance: Stance | None = None

    @property
    def nearest(self) -> Sentence:
        return most_similar(self.excerpt, 1)[0]

    @property
    def evidence(self) -> str:
        return " ".join(sentence.text for sentence in self.excerpt)

    @property
    def last(self) -> Round:
        return self.rounds[-1]

    @property
    def shown(self) -> str:
        text = self.last.text.replace("\n", " ")
        return f"{self.stance.capitalize()}: {text}" if self.stance else text


def to_argue(case: Case, settings: ArgumentSettings) -> list[Argument]:
    """An argument without rounds for each document that bears on the claim, the most similar first."""
    excerpts = [excerpt(passage, settings.evidence_characters) for passage in passages(case.sentences) if case.bears]
    arguments = [Argument(case.claim, sentences) for sentences in excerpts]
    return sorted(arguments, key=lambda argument: -argument.nearest.similarity)[: settings.documents]


def excerpt(passage: list[Sentence], characters: int) -> list[Sentence]:
    """The most similar sentence, and as many of the next as fit, in reading order."""
    kept: list[Sentence] = []
    room = characters + 1
    for sentence in most_similar(passage, len(passage)):
        room -= len(sentence.text) + 1
        if kept and room < 0:
            break
        kept.append(sentence)
    return in_reading_order(kept)
