"""The ranker: a linear model that orders a claim's candidate corrections. The unchanged claim is one of them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

Traits = Mapping[str, float]

_FILE = "ranker.json"
_PENALTY = 1.0
_SHARPNESS = 12
"""A candidate that is a tenth nearer to the person's correction should be chosen about three times as often."""


@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, float]

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        return cls(json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.weights, indent=2) + "\n", encoding="utf-8")

    def scores(self, candidates: Sequence[Traits]) -> list[float]:
        return [sum(self.weights[name] * value for name, value in each.items()) for each in candidates]


def train_ranker(candidates: Sequence[Sequence[Traits]], merits: Sequence[Sequence[float]]) -> Ranker:
    """For each claim, its candidates and how near each is to the right correction, from 0 to 1."""
    names = list(candidates[0][0])
    tables = [np.array([[each[name] for name in names] for each in of_claim]) for of_claim in candidates]
    targets = [softmax(_SHARPNESS * np.array(of_claim)) for of_claim in merits]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        total, slopes = _PENALTY * weights @ weights, 2 * _PENALTY * weights
        for table, target in zip(tables, targets, strict=True):
            logs = log_softmax(table @ weights)
            total -= target @ logs
            slopes += (np.exp(logs) - target) @ table
        return float(total), slopes

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return Ranker(dict(zip(names, weights.round(6).tolist(), strict=True)))
