"""The judge: a logistic regression that weighs the readings and the detector's answer into one verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from claimline.labels import ALL_VERDICTS, RATINGS, UNVERIFIED, VERDICT_OF, VERDICTS
from claimline.methods.detection.detector import Detection
from claimline.methods.reading import measures as measured
from claimline.methods.reading.tone import tone_of

Array = NDArray[np.float64]

RATINGS_WITHIN = {verdict: [rating for rating in RATINGS if VERDICT_OF[rating] == verdict] for verdict in VERDICTS}
RULED = 0.97
"""The probability of a verdict that a rule gives. It is no estimate."""

_FILE = "judge.npz"
_SHOWN_FROM = 0.5
_HALF_TRUE = ALL_VERDICTS.index("half-true")
_PLAIN_WORDS, _FADES_OVER = 60, 10
# Large weights are penalised, so an input's scale sets how freely the judge may use it.
_CUE_SCALE, _DETECTOR_SCALE, _ARTICLE_SCALE = 0.4, 2, 4


@dataclass(frozen=True)
class Grounds:
    """All that the judge knows of one claim."""

    measures: Mapping[str, float]
    state: NDArray[Any]
    detection: Detection
    evidence: str

    @cached_property
    def inputs(self) -> dict[str, float]:
        """The detector has learned from short evidence, so it counts only there. Longer gets weights of its own.

        The marker has learned mostly from whole articles, and counts for more where the evidence is one.
        """
        logs, long = np.log(self.detected + 0.01), self.length
        detector = {
            **{f"detector: {name}": chance for name, chance in zip(VERDICTS, self.detected, strict=True)},
            **{
                f"detector: {name}, log-odds": (log - logs.mean()) / 2 for name, log in zip(VERDICTS, logs, strict=True)
            },
            "detector: the evidence bears on the claim": self.detection.bears,
        }
        measures = dict(sorted(self.measures.items()))
        readings = {name: value for name, value in measures.items() if name.startswith(measured.READ)}
        article = _ARTICLE_SCALE * self.is_article
        return {
            **readings,
            **{name: _CUE_SCALE * value for name, value in measures.items() if name not in readings},
            **{name: (1 - long) * _DETECTOR_SCALE * value for name, value in detector.items()},
            "long evidence": long,
            **{f"{name}, in long evidence": long * value for name, value in readings.items()},
            "one long document": article,
            **{
                f"{name}, in one long document": article * value
                for name, value in readings.items()
                if name.startswith(measured.DOUBT)
            },
        }

    @cached_property
    def row(self) -> Array:
        return np.array(list(self.inputs.values()))

    @property
    def length(self) -> float:
        """From 0 for plain, short evidence to 1 for long."""
        return float(expit((len(self.evidence.split()) - _PLAIN_WORDS) / _FADES_OVER))

    @property
    def is_article(self) -> float:
        """From 0 to 1: whether the evidence is long, and from one document."""
        return self.length * self.measures["one document"]

    @property
    def instead_of_half_true(self) -> str | None:
        """The corpora of whole articles let `half-true` stand for any fault, so there the judge learns it too well."""
        return measured.instead_of_half_true(self.measures) if self.is_article > 0.5 else None

    @property
    def detected(self) -> Array:
        return np.array([self.detection.probabilities[verdict] for verdict in VERDICTS])


@dataclass(frozen=True)
class Judge:
    weights: Mapping[str, Array]
    sure_from: float = 1.0
    trust: Sequence[float] = field(default_factory=list)
    """In the second reader. Empty if there is none."""

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        with np.load(folder / _FILE) as saved:
            weights = dict(saved)
        return cls(weights, float(weights.pop("sure_from")), weights.pop("trust").tolist())

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {**self.weights, "sure_from": self.sure_from, "trust": self.trust}
        np.savez(folder / _FILE, **arrays)

    def weigh(self, grounds: Sequence[Grounds]) -> Array:
        """The probability of each of the four verdicts, a row a claim."""
        if not grounds:
            return np.zeros((0, len(ALL_VERDICTS)))
        read = softmax(design(grounds, self.weights) @ self.weights["weights"] + self.weights["offsets"], axis=1)
        for row, each in zip(read, grounds, strict=True):
            if measured.lacks_support(each.measures):
                _rule_out_true(row)
            if verdict := each.instead_of_half_true:
                moved = RULED * row[_HALF_TRUE]
                row[[_HALF_TRUE, ALL_VERDICTS.index(verdict)]] += -moved, moved
        shares = np.array([RULED if each.detection.bears else 1 - RULED for each in grounds])[:, None]
        detected = np.hstack([shares * [each.detected for each in grounds], 1 - shares])
        tone = summing_up(grounds, self.weights["tone"])[:, None]
        return within_rules(tone * detected + (1 - tone) * read, grounds)

    def effects(self, grounds: Grounds, verdict: str, rival: str) -> dict[str, float]:
        """How far each input, by differing from a usual claim's, raises the log-odds of `verdict` against `rival`."""
        ours, theirs = (self.weights["weights"][:, ALL_VERDICTS.index(each)] for each in (verdict, rival))
        effects = (design([grounds], self.weights)[0] * (ours - theirs)).tolist()
        named = dict(zip(grounds.inputs, effects, strict=False))
        return named | {"the reader's own vector": sum(effects[len(named) :])}

    def is_sure(self, chances: Array, grounds: Grounds) -> bool:
        return confidence(chances, grounds) >= self.sure_from

    def rating(self, chances: Array) -> str | None:
        """The lower of a verdict's two ratings where the other verdicts' probabilities lean that way."""
        verdict = ALL_VERDICTS[int(chances.argmax())]
        if verdict == UNVERIFIED:
            return None
        lower = leaning(chances, verdict) > self.weights["lower from"][VERDICTS.index(verdict)]
        return RATINGS_WITHIN[verdict][-1 if lower else 0]


def design(grounds: Sequence[Grounds], weights: Mapping[str, Array]) -> Array:
    """The inputs, and then the reader's state along its main axes."""
    states = np.array([each.state for each in grounds], float) - weights["mean state"]
    return np.hstack([[each.row for each in grounds] - weights["mean input"], states @ weights["axes"]])


def summing_up(grounds: Sequence[Grounds], weights: Array) -> Array:
    """How far each claim's evidence is a fact-checker's summing-up."""
    return tone_of([each.evidence for each in grounds], weights) * [
        measured.is_one_note(each.measures) for each in grounds
    ]


def within_rules(chances: Array, grounds: Sequence[Grounds]) -> Array:
    """No training data overrules these: hearsay alone shows nothing, and a figure that is wrong is not true."""
    chances = chances.copy()
    for row, each in zip(chances, grounds, strict=True):
        if measured.cannot_be_true(each.measures):
            _rule_out_true(row)
        # Documents that are not about a claim can neither show half of it nor refute it.
        is_against = ALL_VERDICTS[int(row.argmax())] in ("half-true", "false")
        if measured.has_only_hearsay(each.measures) or (is_against and measured.is_about_something_else(each.measures)):
            row[:] = _as_unverified(row)
    return chances


def _as_unverified(chances: Array) -> Array:
    return np.array([*((1 - RULED) * chances[:-1] / chances[:-1].sum()), RULED])


def _rule_out_true(chances: Array) -> None:
    chances[0] = min(chances[0], chances[1:].max() / 2)
    chances /= chances.sum()


def confidence(chances: Array, grounds: Grounds) -> float:
    """0 for a claim that always needs review: an unverified one, or a true one that the reader did not find shown."""
    verdict = ALL_VERDICTS[int(chances.argmax())]
    doubtful = verdict == UNVERIFIED or (verdict == "true" and grounds.measures[measured.SUPPORT] < _SHOWN_FROM)
    return 0.0 if doubtful else float(chances.max())


def leaning(chances: Array, verdict: str) -> float:
    """From 0 to 1, towards `false`."""
    true, _, false, _ = chances
    return float(1 - true if verdict == "true" else false / (true + false + 1e-9))
