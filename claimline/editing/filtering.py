"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import log

from claimline.detection.detector import Detector
from claimline.editing.differences import tidied, words
from claimline.editing.settings import EditSettings
from claimline.inference.nli import Nli
from claimline.inference.rewriter import Rewrite
from claimline.records import Case, Stance, joined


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
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], nli: Nli, settings: EditSettings
) -> list[str | None]:
    """Of those that the evidence entails, the one that the editor and the NLI model together find likeliest."""
    rows = [(row, text, score) for row, own in enumerate(candidates) for text, score in own]
    pairs = [(tidied(joined(cases[row].sentences)), tidied(text)) for row, text, _ in rows]
    ranked: list[dict[str, float]] = [{} for _ in cases]
    for (row, text, score), inference in zip(rows, nli.infer(pairs, "verifying"), strict=True):
        if (support := inference.probabilities[Stance.SUPPORTS]) >= settings.supported_from:
            ranked[row].setdefault(text, score + log(support))
    return [max(own, key=own.__getitem__, default=None) for own in ranked]
