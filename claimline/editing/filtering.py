"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import inf, log
from operator import itemgetter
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
    """The best of those that the evidence bears out better than it does the claim, and does not refute.

    A round asks the models about one candidate a claim, and a claim is done when none that is left could be better.
    """
    searches = [_Search(case, own) for case, own in zip(cases, candidates, strict=True)]
    going = [own for own in searches if own.waiting]
    before = dict(zip(going, _truths([own.case for own in going], detector), strict=True))
    stance: dict[_Search, Inference] = {}
    while going := [own for own in going if own.could_improve()]:
        tried = {own: own.waiting.pop() for own in going}
        truth = dict(
            zip(going, _truths([replace(own.case, claim=tried[own].text) for own in going], detector), strict=True)
        )
        merit = {own: tried[own].ceiling + _TRUTH_WEIGHT * log(truth[own]) for own in going}
        # In log-odds of `true`, over the claim. The evidence's tone sways both alike, so this is free of it.
        gain = {own: logit(truth[own]) - logit(before[own]) for own in going}
        better = [own for own in going if merit[own] > own.merit and gain[own] > _SOME_GAIN]
        stance |= _inferred({own: own.case.claim for own in better if own not in stance}, nli)
        passed = [own for own in better if _is_borne_out(tried[own].text, gain[own], own.case, stance[own], settings)]
        for own, inference in _inferred({own: tried[own].text for own in passed}, nli).items():
            if inference.probabilities[Stance.REFUTES] < _REFUTED_FROM:
                own.chosen, own.merit = tried[own].text, merit[own]
    return [own.chosen for own in searches]


def _edited(cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]]) -> list[Case]:
    return [replace(case, claim=text) for case, own in zip(cases, candidates, strict=True) for text, _ in own]


class _Candidate(NamedTuple):
    ceiling: float
    """Its merit if the detector were sure that it is true."""
    text: str


class _Search:
    def __init__(self, case: Case, candidates: Sequence[Rewrite]) -> None:
        self.case, self.merit, known = case, -inf, stems(joined(case.sentences))
        self.chosen: str | None = None
        grounded = [(text, score) for text, score in candidates if len(stems(text) - known) <= _MOST_UNGROUNDED]
        likeliest = dict(sorted(grounded, key=itemgetter(1)))
        self.waiting = sorted(_Candidate(score - _cost(text, case), text) for text, score in likeliest.items())

    def could_improve(self) -> bool:
        return bool(self.waiting) and self.waiting[-1].ceiling > self.merit


def _truths(cases: Sequence[Case], detector: Detector) -> list[float]:
    return [each.probabilities["true"] for each in detector.detect(cases)]


def _inferred(statements: dict[_Search, str], nli: Nli) -> dict[_Search, Inference]:
    pairs = [(tidied(joined(own.case.sentences)), tidied(text)) for own, text in statements.items()]
    return dict(zip(statements, nli.infer(pairs), strict=True))


def _is_borne_out(text: str, gain: float, case: Case, on_claim: Inference, settings: EditSettings) -> bool:
    evidence, changed = joined(case.sentences), list(changes(case.claim, text))
    # What the evidence plainly entails may lack a qualifier, but none of its words is wrong.
    if on_claim.probabilities[Stance.SUPPORTS] >= _ENTAILED_FROM and any(removed for removed, _ in changed):
        return False
    copied = share_found(" ".join(word for _, added in changed for word in added), evidence) == 1
    mends = copied and on_claim.probabilities[Stance.REFUTES] >= _REFUTED_FROM
    return mends or share_found(text, evidence) >= settings.grounded_from or gain > _CLEAR_GAIN


def _cost(text: str, case: Case) -> float:
    """Each place that is changed counts against a candidate, and so does a new word that the evidence lacks."""
    known = stems(f"{case.claim} {joined(case.sentences)}")
    added = [new for _, new in changes(case.claim, text)]
    return _CHANGE_COST * len(added) + sum(len(stems(word) - known) for own in added for word in own)
