"""Shorten evidence by textual entailment ("Beware of deception", section 3.1.1), or by a rule that keeps more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from claimline.inference.models.nli import Nli
from claimline.methods.detection.settings import ShorteningSettings
from claimline.records import Case, Sentence, Stance, in_reading_order, most_similar
from claimline.text.spelling import plain_spelling

_RELATED_FROM = 0.35
"""As a share of the nearest sentence's similarity."""


@dataclass(frozen=True)
class Judged:
    sentence: Sentence
    stance: Stance
    confidence: float


def judge_sentences(cases: Sequence[Case], nli: Nli) -> list[list[Judged]]:
    pairs = [(sentence.text, case.claim) for case in cases for sentence in case.sentences]
    inferred = dict(zip(pairs, nli.infer(pairs, "judging sentences"), strict=True))

    def judged(sentence: Sentence, claim: str) -> Judged:
        inference = inferred[sentence.text, claim]
        return Judged(sentence, inference.stance, inference.confidence)

    return [[judged(sentence, case.claim) for sentence in case.sentences] for case in cases]


def surest(sentences: Sequence[Judged]) -> list[Sentence]:
    """The paper's two: of the sentences that support or refute, and of the neutral ones, the most confident."""
    return _surest_of(sentences, {Stance.SUPPORTS, Stance.REFUTES}, {Stance.NEUTRAL})


def shorten(cases: Sequence[Case], nli: Nli, settings: ShorteningSettings) -> list[Case]:
    if settings.rule == "paper":
        pairs = zip(cases, judge_sentences(cases, nli), strict=True)
        return [replace(case, sentences=surest(judged)) for case, judged in pairs]
    shortened = list(cases)
    long = [row for row, case in enumerate(cases) if words_in(case.sentences) > settings.words]
    related = {row: _related(cases[row].sentences) for row in long}
    # In one spelling, so that letter case does not change what is kept.
    pools = [_plainly(cases[row].claim, related[row][: settings.candidates]) for row in long]
    for row, judged in zip(long, judge_sentences(pools, nli), strict=True):
        stances = [replace(each, sentence=sentence) for each, sentence in zip(judged, related[row], strict=False)]
        sided = _surest_of(stances, {Stance.REFUTES}, {Stance.SUPPORTS})
        nearest, *others = related[row]
        ranked = [nearest, *sided, *_following(nearest, cases[row].sentences), *others]
        shortened[row] = replace(cases[row], sentences=_fitting(ranked, settings.words))
    return shortened


def words_in(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def _surest_of(sentences: Sequence[Judged], *kinds: set[Stance]) -> list[Sentence]:
    groups = ([each for each in sentences if each.stance in kind] for kind in kinds)
    return [max(group, key=attrgetter("confidence")).sentence for group in groups if group]


def _related(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The most similar first, and each only once however many documents repeat it."""
    distinct: dict[str, Sentence] = {}
    for sentence in most_similar(sentences, len(sentences)):
        distinct.setdefault(plain_spelling(sentence.text), sentence)
    nearest, *others = distinct.values()
    return [nearest, *(each for each in others if each.similarity >= _RELATED_FROM * nearest.similarity)]


def _plainly(claim: str, sentences: Sequence[Sentence]) -> Case:
    return Case(plain_spelling(claim), [replace(each, text=plain_spelling(each.text)) for each in sentences], True)


def _following(nearest: Sentence, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The fact that makes a half-truth seldom resembles the claim, but often follows the sentence that does."""
    return [each for each in sentences if (each.document, each.position) == (nearest.document, nearest.position + 1)]


def _fitting(ranked: Sequence[Sentence], words: int) -> list[Sentence]:
    kept: list[Sentence] = []
    for sentence in dict.fromkeys(ranked):
        if not kept or words_in([*kept, sentence]) <= words:
            kept.append(sentence)
    return in_reading_order(kept)
