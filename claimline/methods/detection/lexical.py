"""A linear model over TF-IDF. It errs on other claims than the network does, so the two are blended."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from claimline.inference.models.classifier import Pair

Array = NDArray[np.float64]

_HASHER = HashingVectorizer(n_features=2**19, ngram_range=(1, 2), alternate_sign=False, norm=None, binary=True)
_PART_WEIGHTS = (1, 0.5, 0.5)
_ENDING_WORDS = 20
_PENALTY = 3.0
_FILE = "lexical.npz"


@dataclass(frozen=True)
class Lexical:
    rarity: Array
    weights: Array

    @classmethod
    def fit(cls, pairs: Sequence[Pair], targets: Sequence[Sequence[float]]) -> "Lexical":
        holding = np.array([_HASHER.transform(part).getnnz(axis=0) for part in _parts(pairs)])
        rarity = np.where(holding > 1, 1 + np.log(len(pairs) / np.maximum(holding, 1)), 0)
        return cls(rarity, Ridge(_PENALTY, solver="sparse_cg").fit(_rows(pairs, rarity), targets).coef_.T)

    @classmethod
    def load(cls, folder: Path) -> "Lexical":
        with np.load(folder / _FILE) as saved:
            return cls(saved["rarity"], np.ascontiguousarray(saved["weights"]))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, rarity=self.rarity, weights=self.weights)

    def scores(self, pairs: Sequence[Pair]) -> Array:
        """For each verdict, and 0 where the words say nothing."""
        return _rows(pairs, self.rarity) @ self.weights


def _rows(pairs: Sequence[Pair], rarity: Array) -> sparse.csr_matrix:
    parts = zip(_parts(pairs), rarity, _PART_WEIGHTS, strict=True)
    blocks = [weight * normalize(_HASHER.transform(texts).multiply(rarities)) for texts, rarities, weight in parts]
    return sparse.hstack(blocks, format="csr")


def _parts(pairs: Sequence[Pair]) -> list[Sequence[str]]:
    """The evidence, the claim, and the evidence's ending, where a conclusion stands."""
    evidence, claims = zip(*pairs, strict=True)
    return [evidence, claims, [" ".join(text.split()[-_ENDING_WORDS:]) for text in evidence]]
