"""From signals to probabilities, and to whether evidence bears on a claim. All of it is fitted on validation claims."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from claimline.methods.detection.lexical import Array
from claimline.methods.detection.signals import Signals

_FILE = "calibration.json"
_NETWORK_ALONE = np.array([1.0, 0, 0, 0, 0])
# Matters only with few validation claims, which then cannot pull the blend far from the network.
_PULL = np.array([10, 0.3, 10, 10, 10])
_FEWEST_TO_FIT = 50
# With fewer, evidence is refused only where the network alone is nearly sure.
_UNFITTED = [1.0, 0.0, 0.0], -2.0


class Calibration(BaseModel):
    blend: list[float]
    """The weights of the network and of the lexical model, then an offset for each verdict."""
    relevance: list[float]
    bears_from: float

    @classmethod
    def load(cls, folder: Path) -> "Calibration":
        return cls.model_validate_json((folder / _FILE).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def blended(signals: Signals, blend: Sequence[float] | Array) -> Array:
    """Log-probabilities."""
    return log_softmax(blend[0] * signals.network + blend[1] * signals.lexical + blend[2:], axis=1)


def fit_blend(signals: Signals, gold: Sequence[int]) -> list[float]:
    def loss(blend: Array) -> float:
        return float(_PULL @ np.square(blend - _NETWORK_ALONE) - blended(signals, blend)[range(len(gold)), gold].sum())

    return minimize(loss, _NETWORK_ALONE, method="L-BFGS-B").x.tolist()


def fit_relevance(matched: Array, others: Array, refused: int) -> tuple[list[float], float]:
    """Weights that tell own evidence from others', and a threshold that at most `refused` own rows fall below.

    The threshold never refuses evidence that is likelier to be the claim's own than not.
    """
    if min(len(matched), len(others)) < _FEWEST_TO_FIT:
        return _UNFITTED
    model = LogisticRegression(C=10, max_iter=1000).fit(
        np.vstack([matched, others]), [1] * len(matched) + [0] * len(others)
    )
    lowest = np.sort(matched @ model.coef_[0])[min(max(refused, 0), len(matched) - 1)]
    return model.coef_[0].tolist(), float(min(lowest, -model.intercept_[0]))
