"""Ridge regression on dense and sparse columns side by side.

scikit-learn would store the dense ones as sparse, and read them all again for each target.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

Floats = NDArray[np.floating]

_TOLERANCE = 1e-4


class Design(NamedTuple):
    dense: Floats
    words: sparse.csr_matrix

    def taken(self, rows: NDArray[np.integer]) -> "Design":
        return Design(self.dense[rows], self.words[rows])

    def scores(self, weights: Floats, intercepts: Floats | float = 0) -> Floats:
        of_dense, of_words = np.split(weights, [self.dense.shape[1]])
        return self.dense @ of_dense + self.words @ of_words + intercepts


def fit_ridge(design: Design, targets: Floats, penalty: float) -> tuple[Floats, Floats]:
    """The weights, with a column a target, and the intercepts. It solves for each row's share in the weights."""

    def weights(shares: Floats) -> Floats:
        centred = _centred(shares.reshape(targets.shape))
        return np.vstack([(centred.T @ design.dense).T, design.words.T @ centred])

    def product(shares: Floats) -> Floats:
        return _centred(design.scores(weights(shares))).ravel() + np.float32(penalty) * shares

    system = LinearOperator((targets.size, targets.size), product, dtype=np.float32)
    found = weights(cg(system, _centred(targets).astype(np.float32).ravel(), rtol=_TOLERANCE)[0])
    return found, (targets - design.scores(found)).mean(0)


def _centred(rows: Floats) -> Floats:
    return rows - rows.mean(0)
