import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from claimline.methods.rating.checkers.ridge import Design, fit_ridge


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_the_weights_of_an_exact_solver(seed):
    random = np.random.default_rng(seed)
    count, penalty = int(random.integers(1, 80)), float(random.choice([0.1, 1, 40]))
    dense = random.normal(1, 0.3, (count, random.integers(1, 30))).astype(np.float32)
    words = sparse.csr_matrix((random.random((count, random.integers(1, 200))) < 0.05) / 3, dtype=np.float32)
    targets = random.random((count, 5))
    exact = Ridge(penalty, solver="svd").fit(np.hstack([dense, words.toarray()], dtype=float), targets)
    weights, intercepts = fit_ridge(Design(dense, words), targets, penalty)
    assert weights == pytest.approx(exact.coef_.T, abs=2e-3)
    assert intercepts == pytest.approx(exact.intercept_, abs=1e-2)
