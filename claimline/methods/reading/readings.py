"""Have the reader read a claim against its evidence: as a whole, passage by passage, and part by part."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from claimline.inference.models.encoder import Encoder
from claimline.inference.models.reader import Impression, Reader
from claimline.methods.reading.arithmetic import Sums, compare
from claimline.methods.reading.candidates import Candidate, candidates_of, scored, screened
from claimline.methods.reading.outlines import Outline, outline_of
from claimline.methods.reading.parts import parts_of
from claimline.methods.reading.passages import Passage, Picker, rank
from claimline.methods.reading.periods import Period, with_date
from claimline.methods.reading.settings import PassageSettings
from claimline.methods.reading.subjects import Subject
from claimline.methods.reading.words import stems
from claimline.records import Case, Document
from claimline.text.spelling import tidied

_PART_WORDS = 70
_CLAIMS_AT_ONCE = 3000


class Question(NamedTuple):
    claim: str
    documents: Sequence[Document]
    date: datetime.date | None = None


class Scope(StrEnum):
    WHOLE = "the claim, against all that bears on it"
    SHOWN = "the same, without hearsay"
    RESTATED = "the claim with the evidence's own figure"
    PASSAGE = "the claim, against one passage"
    PART = "a part of the claim"


class Pair(NamedTuple):
    scope: Scope
    statement: str
    passage: Passage


@dataclass(frozen=True)
class Reading:
    scope: Scope
    statement: str
    passage: Passage
    impression: Impression


@dataclass(frozen=True)
class Dossier:
    """All that was gathered and read for one claim."""

    claim: str
    """As it was read: in plain spelling, and with "last year" spelt out."""
    evidence: Passage
    """Empty if nothing bears on the claim."""
    passed_over: list[Candidate]
    """Near to the claim, but about another subject or period. The best comes first."""
    sums: Sums
    named: float
    """The share of the claim's names that the evidence holds."""
    unfound: frozenset[str]
    """The stems of the claim that stand nowhere in the documents that bear on it."""
    words: int
    """In those documents."""
    readings: Sequence[Reading] = ()
    unnamed: Sequence[str] = ()
    """Where nothing bears on the claim, its names that no document has."""
    unread: Sequence[Candidate] = ()
    """The best lines that count, and for which there was no room."""
    doubts: Sequence[tuple[str, float]] = ()
    """Each word of the claim, with the marker's probability that the evidence does not show it."""

    @cached_property
    def unread_stems(self) -> frozenset[str]:
        """Those of the claim that the reader did not meet in the evidence."""
        return stems(self.claim) - stems(self.evidence.text)

    def of(self, scope: Scope) -> list[Reading]:
        return [each for each in self.readings if each.scope is scope]

    @property
    def case(self) -> Case:
        """For the models that read sentences. When nothing bears on the claim, it holds what came nearest."""
        lines = self.evidence.lines or self.passed_over[:3]
        return Case(self.claim, [replace(each.sentence, text=each.read) for each in lines], bool(self.evidence.lines))


class Plan(NamedTuple):
    """A dossier without its readings, and the pairs to read for it."""

    dossier: Dossier
    pairs: list[Pair]

    @property
    def first_only(self) -> "Plan":
        """The claim against all that bears on it, and no more."""
        return Plan(self.dossier, self.pairs[:1])


def read(plans: Sequence[Plan], reader: Reader, label: str | None = None) -> list[Dossier]:
    dossiers = []
    for start in range(0, len(plans), _CLAIMS_AT_ONCE):
        some = plans[start : start + _CLAIMS_AT_ONCE]
        asked = [(pair.passage.text, pair.statement) for _, pairs in some for pair in pairs]
        impressions = iter(reader.read(asked, label))
        dossiers += [
            replace(dossier, readings=[_reading(pair, next(impressions)) for pair in pairs]) for dossier, pairs in some
        ]
    return dossiers


def _reading(pair: Pair, impression: Impression) -> Reading:
    """The words' vectors take most of the memory, and the marker needs only those of the whole claim."""
    if pair.scope is not Scope.WHOLE:
        impression = impression._replace(words=(), word_states=impression.word_states[:0].copy())
    return Reading(*pair, impression)


def plan(question: Question, reader: Reader, encoder: Encoder, settings: PassageSettings) -> Plan:
    def spelt(text: str) -> str:
        return reader.in_usual_case(tidied(text))

    outlines, claim = [outline_of(document.text) for document in question.documents], spelt(question.claim)
    if question.date:
        claim = _dated(claim, question.date, outlines)
    subject, period = Subject.of(claim, [each.text for each in question.documents], reader.is_name), Period.of(claim)
    candidates = candidates_of(claim, [document.source for document in question.documents], outlines, spelt)
    candidates = screened(subject, period, scored(claim, candidates, outlines, encoder), outlines)
    picker = Picker(candidates, subject)

    def noted(passage: Passage, statement: str) -> tuple[Passage, Sums]:
        deciding = " ".join(each.read for each in passage.deciding)
        sums = compare(statement, [each.read for each in passage.shown.lines], deciding)
        dating = "".join(period.note(deciding, each.dated) for each in passage.deciding[:1])
        return replace(passage, note=f"{dating} {sums.note}".strip()), sums

    evidence, sums = noted(picker.gathered(claim, settings), claim)
    passed_over = sorted((each for each in candidates if each.set_aside), key=rank)
    bearing = [
        line.spelt_out for number in {each.place[0] for each in evidence.lines} for line in outlines[number].lines
    ]
    unfound, words = stems(claim).difference(*map(stems, bearing)), sum(len(text.split()) for text in bearing)
    unnamed = [] if evidence.lines else subject.missing_from(" ".join(each.text for each in question.documents))
    unread = sorted((each for each in candidates if not each.set_aside and each not in evidence.lines), key=rank)[:3]
    named = subject.share_named(evidence.text)
    dossier = Dossier(claim, evidence, passed_over, sums, named, unfound, words, (), unnamed, unread)
    shown, parts = evidence.shown, parts_of(claim)
    pairs = [
        Pair(Scope.WHOLE, claim, evidence),
        *[Pair(Scope.SHOWN, claim, shown)] * (shown != evidence),
        *[Pair(Scope.RESTATED, sums.restated or claim, shown)] * bool(sums.restated),
        *(Pair(Scope.PASSAGE, claim, noted(each, claim)[0]) for each in picker.one_by_one(settings.alone)),
        *(
            Pair(Scope.PART, part, noted(picker.for_part(part, _PART_WORDS), part)[0])
            for part in parts * (len(parts) > 1)
        ),
    ]
    return Plan(dossier, [pair for pair in pairs if pair.passage.lines and evidence.lines])


def _dated(claim: str, date: datetime.date, outlines: Sequence[Outline]) -> str:
    def is_shared(phrase: str) -> bool:
        lines = (line.text for outline in outlines if not outline.dated for line in outline.lines)
        return any(phrase in text.lower() and len(stems(text) & stems(claim) - stems(phrase)) > 1 for text in lines)

    return with_date(claim, date, is_shared)
