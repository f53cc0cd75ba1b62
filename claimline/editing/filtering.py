"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import log
from typing import NamedTuple

from scipy.special import logit

from claimline.detection.detector import Detector
from claimline.editing.differences import changes, share_found, stems, tidied, words
from claimline.editing.settings import EditSettings
from claimline.inference.nli import Inference, Nli
from claimline.inference.rewriter import Rewrite
from claimline.records import Case, Stance, joined

_SOME_GAIN, _CLEAR_GAIN = 0.1, 1.0
_MOST_UNGROUNDED = 6
_TRUTH_WEIGHT, _CHANGE_COST = 2, 2
_REFUTED_FROM, _ENTAILED_FROM = 0.75, 0.95


def overlap(candidate: str, claim: str) -> float:
    ours, theirs = Counter(words(candidate)), Counter(words(claim))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def paper_choice(
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], detector: Detector
) -> list[str | None]:
    """Those that the detector judges true come first, and then the one that shares most words with the claim."""
    true = (detection.likeliest == "true" for detection in detector.detect(_edited(cases, candidates)))
    ranked = [
        {text: (next(true), overlap(text, case.claim)) for text, _ in own}
        for case, own in zip(cases, candidates, strict=True)
    ]
    return [max(own, key=own.__getitem__, default=None) for own in ranked]


def supported_choice(
    cases: Sequence[Case],
    candidates: Sequence[Sequence[Rewrite]],
    detector: Detector,
    nli: Nli,
    settings: EditSettings,
) -> list[str | None]:
    """The best of those that the evidence bears out better than it does the claim, and does not refute."""
    evidence = [tidied(joined(case.sentences)) for case in cases]
    stances = nli.infer([(text, tidied(case.claim)) for text, case in zip(evidence, cases, strict=True)])
    waiting = []
    for case, stance, judged in zip(cases, stances, _judged(cases, candidates, detector), strict=True):
        passed = [own for own in judged if _is_borne_out(own, case, stance, settings)]
        waiting.append([own.text for own in sorted(passed, key=partial(_merit, case=case))])
    chosen: dict[int, str] = {}
    while tried := {row: own.pop() for row, own in enumerate(waiting) if own and row not in chosen}:
        inferences = nli.infer([(evidence[row], tidied(text)) for row, text in tried.items()])
        for (row, text), inference in zip(tried.items(), inferences, strict=True):
            if inference.probabilities[Stance.REFUTES] < _REFUTED_FROM:
                chosen[row] = text
    return [chosen.get(row) for row in range(len(cases))]


def _edited(cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]]) -> list[Case]:
    return [replace(case, claim=text) for case, own in zip(cases, candidates, strict=True) for text, _ in own]


class _Judged(NamedTuple):
    text: str
    score: float
    true: float
    gain: float
    """In log-odds of `true`, over the claim. The evidence's tone sways both alike, so this is free of it."""


def _judged(cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], detector: Detector) -> list[list[_Judged]]:
    before = [each.probabilities["true"] for each in detector.detect(cases)]
    after = (each.probabilities["true"] for each in detector.detect(_edited(cases, candidates)))
    return [
        [_Judged(text, score, true := next(after), logit(true) - logit(start)) for text, score in own]
        for start, own in zip(before, candidates, strict=True)
    ]


def _is_borne_out(candidate: _Judged, case: Case, on_claim: Inference, settings: EditSettings) -> bool:
    evidence, changed = joined(case.sentences), list(changes(case.claim, candidate.text))
    if len(stems(candidate.text) - stems(evidence)) > _MOST_UNGROUNDED:
        return False
    # What the evidence plainly entails may lack a qualifier, but none of its words is wrong.
    if on_claim.probabilities[Stance.SUPPORTS] >= _ENTAILED_FROM and any(removed for removed, _ in changed):
        return False
    copied = share_found(" ".join(word for _, added in changed for word in added), evidence) == 1
    mends = copied and on_claim.probabilities[Stance.REFUTES] >= _REFUTED_FROM
    grounded = share_found(candidate.text, evidence) >= settings.grounded_from
    return candidate.gain > (_SOME_GAIN if mends or grounded else _CLEAR_GAIN)


def _merit(candidate: _Judged, case: Case) -> float:
    """Each place that is changed counts against a candidate, and so does a new word that the evidence lacks."""
    known = stems(f"{case.claim} {joined(case.sentences)}")
    added = [new for _, new in changes(case.claim, candidate.text)]
    unknown = sum(len(stems(word) - known) for own in added for word in own)
    return candidate.score + _TRUTH_WEIGHT * log(candidate.true) - _CHANGE_COST * len(added) - unknown
