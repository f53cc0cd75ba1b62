"""Fit the judge. Its thresholds come from what it makes of claims that were left out of its training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.labels import ALL_VERDICTS, ALLOWED_BY, RATING_OF, UNVERIFIED, VERDICTS
from claimline.methods.reading.judge import (
    RATINGS_WITHIN,
    Array,
    Grounds,
    Judge,
    confidence,
    design,
    leaning,
    summing_up,
)
from claimline.methods.reading.marker import fold_of
from claimline.methods.reading.measures import is_one_note
from claimline.methods.reading.settings import VerdictSettings
from claimline.methods.reading.tone import fit_tone

_SUMS_UP = "liar_plus"
"""The corpus whose evidence is the fact-checker's own summing-up."""
_ONE_SIDED = "wice"
"""Its training claims were picked for having unsupported words. They teach the marker, and would teach the judge that
every claim of their kind is wrong."""
_AXES = 64
_FLOOR = 1e-3
_PENALTY, _STATE_PENALTY = 1e-3, 1e-2
_UNVERIFIED_CREDIT, _HARD_WEIGHT = 0.5, 1.5
_FEWEST_RATED = 10
_LEAST_SURE = 0.6


@dataclass(frozen=True)
class Labelled:
    grounds: Sequence[Grounds]
    labels: Sequence[str]
    corpora: Sequence[str]
    keys: Sequence[str]
    """The rows of one claim share it, and are left out together."""
    stands_for: Sequence[float]
    """How many of its corpus's claims each row was drawn for."""

    @cached_property
    def allowed(self) -> Array:
        """Whether each verdict agrees with each row's label."""
        return np.array([[verdict in ALLOWED_BY[label] for verdict in ALL_VERDICTS] for label in self.labels])

    @cached_property
    def credit(self) -> Array:
        """Where a label allows `unverified` among others, that says the least, and is worth less."""
        credit = self.allowed.astype(float)
        credit[credit.sum(axis=1) > 1, ALL_VERDICTS.index(UNVERIFIED)] *= _UNVERIFIED_CREDIT
        return credit

    @cached_property
    def weights(self) -> Array:
        """A corpus counts by the square root of its size, so that a few hundred reviews are heard.

        Within one, a label counts by the square root of its share of the whole corpus. A corpus that has no claim
        left unproven was made to catch faults, and its supported claims are the hard ones: they count for more.
        """
        rows = pd.DataFrame({"corpus": self.corpora, "label": map(ALLOWED_BY.get, self.labels), "all": self.stands_for})
        of_label = rows.groupby(["corpus", "label"])["all"]
        shares = of_label.transform("sum") ** 0.5 / of_label.transform("size")
        of_corpus = shares.groupby(rows["corpus"])
        labels = pd.Series(self.labels)
        is_hard = (labels == "supported") & ~(labels == "unproven").groupby(rows["corpus"]).transform("any")
        weights = shares / of_corpus.transform("sum") * of_corpus.transform("size") ** 0.5
        return weights.to_numpy() * np.where(is_hard, _HARD_WEIGHT, 1)


def train_judge(data: Labelled, settings: VerdictSettings) -> tuple[Judge, Array]:
    """The judge, and each row's probabilities from one that did not learn from it."""
    folds = np.array(list(map(fold_of, data.keys)))
    left_out = np.zeros(data.allowed.shape)
    for fold in set(folds.tolist()):
        rows = np.flatnonzero(folds == fold).tolist()
        left_out[rows] = Judge(_fit(data, folds != fold)).weigh([data.grounds[row] for row in rows])
    confidences = np.array(list(map(confidence, left_out, data.grounds)))
    right = data.allowed[np.arange(len(left_out)), left_out.argmax(axis=1)]
    sure_from = sure_threshold(confidences[confidences > 0], right[confidences > 0], settings.sure_accuracy)
    weights = _fit(data, folds >= 0) | {"lower from": _rating_thresholds(left_out, data.labels)}
    return Judge(weights, max(sure_from, _LEAST_SURE)), left_out


def sure_threshold(confidences: Array, right: Sequence[bool] | Array, accuracy: float) -> float:
    """The lowest confidence from which verdicts are this accurate, and 1 if there is none."""
    order = np.argsort(-confidences, kind="stable")
    accurate = np.cumsum(np.asarray(right)[order]) >= accuracy * np.arange(1, len(order) + 1)
    last_of_its_value = np.diff(confidences[order], append=-1) < 0
    return float(confidences[order][accurate & last_of_its_value].min(initial=1))


def _fit(data: Labelled, rows: NDArray[np.bool]) -> dict[str, Array]:
    grounds, corpora = list(compress(data.grounds, rows)), list(compress(data.corpora, rows))
    # Users' own evidence may be of either kind, so it teaches nothing about tone.
    notes = [
        (each.evidence, corpus == _SUMS_UP)
        for each, corpus in zip(grounds, corpora, strict=True)
        if is_one_note(each.measures) and corpus != INCOMING_CORPUS
    ]
    states = np.array([each.state for each in grounds], float)
    fitted = {
        "tone": fit_tone([text for text, _ in notes], [sums_up for _, sums_up in notes]),
        "mean input": np.mean([each.row for each in grounds], axis=0),
        "mean state": states.mean(axis=0),
        "axes": _main_axes(states - states.mean(axis=0)),
    }
    weights = data.weights[rows] * (1 - summing_up(grounds, fitted["tone"]))
    weights[np.array(corpora) == _ONE_SIDED] = 0
    if len(fitted["tone"]):
        weights[np.array(corpora) == _SUMS_UP] = 0
    inputs, allowed = np.column_stack([design(grounds, fitted), np.ones(len(grounds))]), data.credit[rows]
    penalties = np.array([*[_PENALTY] * len(fitted["mean input"]), *[_STATE_PENALTY] * fitted["axes"].shape[1], 0])[
        :, None
    ]
    weights /= weights.sum()

    def loss(flat: Array) -> tuple[float, Array]:
        learned = flat.reshape(-1, len(ALL_VERDICTS))
        chances = softmax(inputs @ learned, axis=1)
        # The floor keeps a wrong label from weighing without limit.
        right = (chances * allowed).sum(axis=1, keepdims=True)
        slopes = weights[:, None] * chances * (right - allowed) / (right + _FLOOR)
        total = (penalties * learned**2).sum() - weights @ np.log(right[:, 0] + _FLOOR)
        return float(total), (inputs.T @ slopes + 2 * penalties * learned).ravel()

    start = np.zeros(inputs.shape[1] * len(ALL_VERDICTS))
    learned = minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, len(ALL_VERDICTS))
    return fitted | {"weights": learned[:-1], "offsets": learned[-1]}


def _main_axes(states: Array) -> Array:
    """Scaled so that the faint ones count nearly as much as the first, which only repeat the probabilities."""
    _, sizes, axes = np.linalg.svd(states, full_matrices=False)
    spreads = sizes[:_AXES] / len(states) ** 0.5
    return axes[:_AXES].T / (spreads + 0.05 * spreads[0] + 1e-6)


def _rating_thresholds(chances: Array, labels: Sequence[str]) -> Array:
    """Among rated claims with the right verdict, each of its two ratings is given as often as their raters gave it."""
    thresholds = np.full(len(VERDICTS), 0.5)
    for at, verdict in enumerate(VERDICTS):
        rated = [
            (leaning(row, verdict), RATING_OF[label])
            for row, label in zip(chances, labels, strict=True)
            if row.argmax() == at and RATING_OF.get(label) in RATINGS_WITHIN[verdict]
        ]
        if len(rated) >= _FEWEST_RATED:
            higher = np.mean([rating == RATINGS_WITHIN[verdict][0] for _, rating in rated])
            thresholds[at] = np.quantile([lean for lean, _ in rated], higher)
    return thresholds
