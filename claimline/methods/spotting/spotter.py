"""Whether a sentence is worth checking: a linear model over its meaning, its words, its form and its figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from claimline.text.numbers import quantities

Array = NDArray[np.float64]
Vectors = NDArray[np.float32]

_TOKEN = re.compile(r"\d[\d,.]*\d|\d|[^\W\d]+|'\w+|[?$%!]")
_ENDING = re.compile(r"(?:ed|ing|est|er|ly|s)?\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNITS = ("percent", "money", "year", "count")
_FEW_WORDS = 6
_FORM_WEIGHT, _FIGURES_WEIGHT = 0.7, 0.5
_C = 2.5
_THRESHOLDS = np.linspace(-1.25, 0.5, 15)
_F1_GIVEN_UP = 0.03
_FILE = "spotter.npz"


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("\u2019", "'"))


def _words(text: str) -> list[str]:
    return ["^", *("0" if token[0].isdigit() else token.lower() for token in _tokens(text))]


def _form(text: str) -> list[str]:
    """Function words, and only the kind of each other word. That outlasts one election's topics."""

    def kind(at: int, token: str) -> str:
        if token[0].isdigit():
            return "YEAR" if _YEAR.fullmatch(token) else "NUMBER"
        if token.lower() in ENGLISH_STOP_WORDS or not token[0].isalpha():
            return token.lower()
        return "NAME" if at and token[0].isupper() else f"-{_ENDING.findall(token.lower())[0]}"

    return ["^", *(kind(at, token) for at, token in enumerate(_tokens(text)))]


_HASHERS = [
    HashingVectorizer(
        tokenizer=tokenizer,
        ngram_range=(1, longest),
        token_pattern=None,
        lowercase=False,
        n_features=2**19,
        alternate_sign=False,
        norm=None,
        binary=True,
    )
    for tokenizer, longest in ((_words, 2), (_form, 3))
]


@dataclass(frozen=True)
class Spotter:
    rarity: Array
    weights: Array
    bias: float

    @classmethod
    def fit(cls, texts: Sequence[str], vectors: Vectors, worthy: Sequence[bool]) -> "Spotter":
        holding = np.array([hasher.transform(texts).getnnz(axis=0) for hasher in _HASHERS])
        rarity = np.where(holding > 1, 1 + np.log(len(texts) / np.maximum(holding, 1)), 0)
        model = LogisticRegression(C=_C, solver="liblinear", dual=True, tol=0.05, max_iter=1000, random_state=0)
        model.fit(_rows(texts, vectors, rarity), worthy)
        return cls(rarity, model.coef_[0], float(model.intercept_[0]))

    @classmethod
    def load(cls, folder: Path) -> "Spotter":
        with np.load(folder / _FILE) as saved:
            return cls(saved["rarity"], saved["weights"], float(saved["bias"]))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, rarity=self.rarity, weights=self.weights, bias=self.bias)

    def scores(self, texts: Sequence[str], vectors: Vectors) -> Array:
        """Above 0 for a sentence that is worth checking."""
        return _rows(texts, vectors, self.rarity) @ self.weights + self.bias

    def tuned_on(self, texts: Sequence[str], vectors: Vectors, worthy: Sequence[bool]) -> "Spotter":
        return replace(self, bias=self.bias - threshold(self.scores(texts, vectors), worthy))


def threshold(scores: Array, worthy: Sequence[bool]) -> float:
    """The lowest that is nearly the best, since claims on topics that training lacked score lower."""
    f1 = np.array([f1_score(worthy, scores > each, zero_division=0) for each in _THRESHOLDS])
    return float(_THRESHOLDS[np.argmax(f1 >= f1.max() - _F1_GIVEN_UP)])


def _rows(texts: Sequence[str], vectors: Vectors, rarity: Array) -> sparse.csr_matrix:
    words, form = (normalize(each.transform(texts).multiply(rare)) for each, rare in zip(_HASHERS, rarity, strict=True))
    figures = np.array(list(map(_length_and_figures, texts)))
    dense = sparse.csr_matrix(np.hstack([vectors, _FIGURES_WEIGHT * figures]))
    return sparse.hstack([dense, words, _FORM_WEIGHT * form], format="csr")


def _length_and_figures(text: str) -> list[float]:
    count, units = len(text.split()), {each.unit for each in quantities(text)}
    return [np.log1p(count) / 2, count < _FEW_WORDS, *(unit in units for unit in _UNITS)]
