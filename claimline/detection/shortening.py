"""Shorten evidence by textual entailment ("Beware of deception", section 3.1.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from claimline.detection.settings import ShorteningSettings
from claimline.inference.nli import Nli
from claimline.records import Case, Sentence, Stance, in_reading_order, most_similar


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
    groups = ([each for each in sentences if (each.stance is Stance.NEUTRAL) == neutral] for neutral in (False, True))
    return [max(group, key=attrgetter("confidence")).sentence for group in groups if group]


def shorten(cases: Sequence[Case], nli: Nli, settings: ShorteningSettings) -> list[Case]:
    """Evidence that is short enough stays whole, and costs no call of the model."""
    shortened = list(cases)
    long = [row for row, case in enumerate(cases) if len(case.sentences) > settings.sentences]
    pools = [replace(cases[row], sentences=most_similar(cases[row].sentences, settings.candidates)) for row in long]
    for row, judged in zip(long, judge_sentences(pools, nli), strict=True):
        ranked = dict.fromkeys([*surest(judged), *most_similar(cases[row].sentences, settings.sentences)])
        shortened[row] = replace(cases[row], sentences=in_reading_order(list(ranked)[: settings.sentences]))
    return shortened
