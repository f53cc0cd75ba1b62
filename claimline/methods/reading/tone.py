"""Whether evidence is a fact-checker's own summing-up. Only the detector has learned to read its conclusion."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression

_HASHER = HashingVectorizer(n_features=2**16, binary=True, alternate_sign=False, token_pattern=r"\w+|[^\w\s]")
_FEWEST_TO_FIT = 50
_SHARPNESS = 2


def fit_tone(texts: Sequence[str], sums_up: Sequence[bool]) -> NDArray[np.float64]:
    """A weight for each word, and an offset. Empty with too few texts of either kind."""
    if min(sum(sums_up), len(sums_up) - sum(sums_up)) < _FEWEST_TO_FIT:
        return np.zeros(0)
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=500).fit(_HASHER.transform(texts), sums_up)
    return _SHARPNESS * np.append(model.coef_[0], model.intercept_)


def tone_of(texts: Sequence[str], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """From 0 to 1, for each text."""
    return expit(_HASHER.transform(texts) @ weights[:-1] + weights[-1]) if len(weights) else np.zeros(len(texts))
