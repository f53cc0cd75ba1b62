"""From the ratings of a claim's arguments to the claim's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Rated

Rows = NDArray[np.float64]
"""A row an argument: the probability of each rating, then whether it is aligned, then its document's similarity."""

_COUNT = len(RATINGS)
_PLAIN_MEAN = np.array([0, 0, 0, 1, *[0] * _COUNT], dtype=float)


def vote(rows: Rows) -> Rated:
    """MAGIC's rule: the rating that most arguments get. Mean probability settles a tie."""
    mean = rows[:, :_COUNT].mean(axis=0)
    votes = np.bincount(rows[:, :_COUNT].argmax(axis=1), minlength=_COUNT)
    winner = max(range(_COUNT), key=lambda index: (votes[index], mean[index]))
    return Rated(RATINGS[winner], dict(zip(RATINGS, mean.tolist(), strict=True)))


@dataclass(frozen=True)
class Weigher:
    """A mean of log-probabilities, in which an argument counts by its confidence, alignment and similarity."""

    parameters: NDArray[np.float64]
    """The pull of those three, a sharpness, and an offset for each rating."""

    @classmethod
    def fit(cls, claims: Sequence[Rows], labels: Sequence[int], weights: Sequence[float]) -> "Weigher":
        def loss(parameters: NDArray[np.float64]) -> float:
            fits = log_softmax(cls(parameters)._scores(claims), axis=1)[np.arange(len(claims)), labels]
            return float(0.1 * np.square(parameters - _PLAIN_MEAN).sum() - np.dot(weights, fits))

        return cls(minimize(loss, _PLAIN_MEAN, method="L-BFGS-B").x)

    def rate(self, claims: Sequence[Rows]) -> list[Rated]:
        return list(map(Rated.likeliest, softmax(self._scores(claims), axis=1))) if claims else []

    def _scores(self, claims: Sequence[Rows]) -> NDArray[np.float64]:
        rows, starts = np.vstack(claims), np.cumsum([0, *map(len, claims[:-1])])
        traits = np.column_stack([rows[:, :_COUNT].max(axis=1), rows[:, _COUNT:]])
        pull = np.exp(np.clip(traits @ self.parameters[:3], -30, 30))[:, None]
        mean = np.add.reduceat(pull * np.log(rows[:, :_COUNT] + 1e-9), starts) / np.add.reduceat(pull, starts)
        return self.parameters[3] * mean + self.parameters[4:]
