"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import log

from scipy.special import logit

from claimline.detection.detector import Detector
from claimline.editing.differences import changes, share_found, tidied, words
from claimline.editing.settings import EditSettings
from claimline.inference.nli import Nli
from claimline.inference.rewriter import Rewrite
from claimline.records import Case, Stance, joined

_JUDGED = 8
_SOME_GAIN, _CLEAR_GAIN, _PLAUSIBLE = 0.1, 1.0, 0.3
_TRUTH_WEIGHT, _CHANGE_COST = 2, 2
_REFUTED_FROM = 0.75


def overlap(candidate: str, claim: str) -> float:
    ours, theirs = Counter(words(candidate)), Counter(words(claim))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def paper_choice(
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], detector: Detector
) -> list[str | None]:
    """Those that the detector judges true come first, and then the one that shares most words with the claim."""
    edits = [replace(case, claim=text) for case, own in zip(cases, candidates, strict=True) for text, _ in own]
    true = iter([detection.likeliest == "true" for detection in detector.detect(edits)])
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
    waiting = _ranked(cases, candidates, detector, settings)
    chosen: dict[int, str] = {}
    while tried := {row: own.pop() for row, own in enumerate(waiting) if own and row not in chosen}:
        inferences = nli.infer([(evidence[row], tidied(text)) for row, text in tried.items()])
        for (row, text), inference in zip(tried.items(), inferences, strict=True):
            if inference.probabilities[Stance.REFUTES] < _REFUTED_FROM:
                chosen[row] = text
    return [chosen.get(row) for row in range(len(cases))]


def _ranked(
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], detector: Detector, settings: EditSettings
) -> list[list[str]]:
    """The best comes last. The evidence's tone sways claim and candidate alike, so the gain in odds is free of it."""
    rows = [(row, text, score) for row, own in enumerate(candidates) for text, score in _likeliest(cases[row], own)]
    before = [each.probabilities["true"] for each in detector.detect(cases)]
    after = detector.detect([replace(cases[row], claim=text) for row, text, _ in rows])
    ranked: list[dict[str, float]] = [{} for _ in cases]
    for (row, text, score), detection in zip(rows, after, strict=True):
        true = detection.probabilities["true"]
        gain = logit(true) - logit(before[row])
        grounded = share_found(text, joined(cases[row].sentences)) >= settings.grounded_from
        if (grounded and gain > _SOME_GAIN) or (gain > _CLEAR_GAIN and true > _PLAUSIBLE):
            ranked[row].setdefault(text, score + _TRUTH_WEIGHT * log(true))
    return [sorted(own, key=own.__getitem__) for own in ranked]


def _likeliest(case: Case, candidates: Sequence[Rewrite]) -> list[Rewrite]:
    """Each further place that is changed counts against a candidate, and so does a word that the evidence lacks."""
    known, scored = f"{case.claim} {joined(case.sentences)}", []
    for text, score in candidates:
        added = [new for _, new in changes(case.claim, text)]
        unknown = sum(share_found(word, known) == 0 for own in added for word in own)
        scored.append((text, score - _CHANGE_COST * len(added) - unknown))
    return sorted(scored, key=lambda own: -own[1])[:_JUDGED]
