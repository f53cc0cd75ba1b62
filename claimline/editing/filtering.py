"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from claimline.detection.detector import Detector
from claimline.editing.differences import words
from claimline.inference.nli import Nli
from claimline.inference.rewriter import Rewrite
from claimline.records import Case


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
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], nli: Nli, least: float
) -> list[str | None]:
    return []
