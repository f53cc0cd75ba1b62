"""Which candidate, if any, is offered as the correction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from math import inf, log
from operator import itemgetter
from typing import NamedTuple

from scipy.special import logit

from claimline.inference.models.nli import Inference, Nli
from claimline.inference.models.rewriter import Rewrite
from claimline.methods.detection.detector import Detector
from claimline.methods.editing.differences import changes, share_found, stems, words
from claimline.methods.editing.settings import EditSettings
from claimline.records import Case, Stance, joined
from claimline.text.spelling import tidied

_LEAST_GAIN, _FAIR_GAIN, _CLEAR_GAIN = 0.15, 2.0, 3.0
"""In log-odds of `true`."""
_LEAST_SUPPORT_GAINED = 0.4
_MOST_UNGROUNDED, _MOST_TRIED = 6, 8
_TRUTH_WEIGHT, _PLACE_COST, _ADDITION_COST = 2, 4, 2
_DOUBTED_FROM, _LIKELY_FROM, _REFUTED_FROM, _ENTAILED_FROM = 0.3, 0.5, 0.75, 0.95


def overlap(candidate: str, claim: str) -> float:
    ours, theirs = Counter(words(candidate)), Counter(words(claim))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def paper_choice(
    cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]], detector: Detector
) -> list[str | None]:
    """Those that the detector judges true come first, and then the one that shares most words with the claim."""
    true = (detection.likeliest == "true" for detection in detector.detect(_edited(cases, candidates)))
    ranked = [
        {text: (next(true), overlap(text, case.claim)) for text, _ in rewrites}
        for case, rewrites in zip(cases, candidates, strict=True)
    ]
    return [max(scores, key=scores.__getitem__, default=None) for scores in ranked]


def supported_choice(
    cases: Sequence[Case],
    candidates: Sequence[Sequence[Rewrite]],
    detector: Detector,
    nli: Nli,
    settings: EditSettings,
) -> list[str | None]:
    """The best of those that the evidence bears out better than it does the claim, and does not refute.

    The models are asked in rounds, and a claim is done when no candidate that is left could be better.
    """
    searches = [_Search(case, rewrites) for case, rewrites in zip(cases, candidates, strict=True)]
    going = [search for search in searches if search.waiting]
    before = dict(zip(going, _truths([search.case for search in going], detector), strict=True))
    on_claim: dict[_Search, Inference] = {}
    while going := [search for search in going if search.could_improve()]:
        # A single text would leave a core idle.
        tried = [(search, each) for search in going for each in search.take(2 if len(going) == 1 else 1)]
        truths = _truths([replace(search.case, claim=each.text) for search, each in tried], detector)
        # The evidence's tone sways a claim and its candidate alike, so their difference in log-odds is free of it.
        trials = [
            _Trial(search, each.text, each.ceiling + _TRUTH_WEIGHT * log(truth), logit(truth) - logit(before[search]))
            for (search, each), truth in zip(tried, truths, strict=True)
        ]
        trials = [trial for trial in trials if trial.gain > 0 and trial.merit > trial.search.merit]
        unjudged = [trial.search for trial in trials if trial.search not in on_claim]
        asked = [(trial.search.case, trial.text) for trial in trials] + [
            (search.case, search.case.claim) for search in unjudged
        ]
        inferences = nli.infer([(tidied(joined(case.sentences)), tidied(text)) for case, text in asked])
        on_claim.update(zip(unjudged, inferences[len(trials) :], strict=True))
        for trial, inference in zip(trials, inferences, strict=False):
            search = trial.search
            merit = trial.merit + log(inference.probabilities[Stance.SUPPORTS])
            if merit > search.merit and _is_borne_out(trial, inference, on_claim[search], settings):
                search.chosen, search.merit = trial.text, merit
    return [search.chosen for search in searches]


def _edited(cases: Sequence[Case], candidates: Sequence[Sequence[Rewrite]]) -> list[Case]:
    return [replace(case, claim=text) for case, rewrites in zip(cases, candidates, strict=True) for text, _ in rewrites]


class _Candidate(NamedTuple):
    ceiling: float
    """Its merit if both models were sure of it."""
    text: str


class _Search:
    def __init__(self, case: Case, candidates: Sequence[Rewrite]) -> None:
        self.case, self.merit, known = case, -inf, stems(joined(case.sentences))
        self.chosen: str | None = None
        grounded = [(text, score) for text, score in candidates if len(stems(text) - known) <= _MOST_UNGROUNDED]
        likeliest = dict(sorted(grounded, key=itemgetter(1)))
        ranked = (_Candidate(score - _cost(text, case.claim, known), text) for text, score in likeliest.items())
        self.waiting = nlargest(_MOST_TRIED, ranked)

    def could_improve(self) -> bool:
        return bool(self.waiting) and self.waiting[0].ceiling > self.merit

    def take(self, count: int) -> list[_Candidate]:
        taken, self.waiting = self.waiting[:count], self.waiting[count:]
        return taken


class _Trial(NamedTuple):
    search: _Search
    text: str
    merit: float
    """Before NLI has its say."""
    gain: float


def _truths(cases: Sequence[Case], detector: Detector) -> list[float]:
    return [each.probabilities["true"] for each in detector.detect(cases)]


def _is_borne_out(trial: _Trial, on_text: Inference, on_claim: Inference, settings: EditSettings) -> bool:
    case = trial.search.case
    evidence, changed = joined(case.sentences), list(changes(case.claim, trial.text))
    if on_text.probabilities[Stance.REFUTES] >= (_REFUTED_FROM if trial.gain > _FAIR_GAIN else _DOUBTED_FROM):
        return False
    # What the evidence plainly entails may lack a qualifier, but none of its words is wrong.
    if on_claim.probabilities[Stance.SUPPORTS] >= _ENTAILED_FROM and any(removed for removed, _ in changed):
        return False
    added = " ".join(word for _, changed_words in changed for word in changed_words)
    support = on_text.probabilities[Stance.SUPPORTS] - on_claim.probabilities[Stance.SUPPORTS]
    # A mere rewording moves neither model. Another number may not either, yet it is no rewording.
    if trial.gain < _LEAST_GAIN and support < _LEAST_SUPPORT_GAINED and not any(map(str.isdigit, added)):
        return False
    copied = share_found(added, evidence) == 1
    return (
        on_text.probabilities[Stance.SUPPORTS] >= _LIKELY_FROM
        or share_found(trial.text, evidence) >= settings.grounded_from
        or (copied and on_claim.probabilities[Stance.REFUTES] >= _LIKELY_FROM)
        or trial.gain > _CLEAR_GAIN
    )


def _cost(text: str, claim: str, known: set[str]) -> float:
    """Of each place that is changed, each word that the evidence lacks, and each that is dropped though it holds it."""
    ours, changed = stems(text), list(changes(claim, text))
    leaves_all = not any(removed for removed, _ in changed)
    astray = len(ours - known) + len(stems(claim) & known - ours)
    return _PLACE_COST * len(changed) + _ADDITION_COST * leaves_all + astray
