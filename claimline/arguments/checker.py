"""MAGIC's encoder checker: a rating for each (claim, document), then a vote over the claim's documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimline.arguments.settings import Reads
from claimline.inference.encoder import Encoder, Vectors, normalised
from claimline.ratings import RATINGS
from claimline.records import Case, passages

ALL_DOMAINS = "all"

Statement = list[str]
"""What one document says of a claim: its argument, or its retrieved sentences."""

_FILE = "heads.npz"


@dataclass(frozen=True)
class Rated:
    rating: str
    probabilities: dict[str, float]


@dataclass(frozen=True)
class Head:
    """Logistic regression over `features`. The last row of `weights` is the bias."""

    weights: Vectors

    def rate(self, features: Sequence[Vectors]) -> list[Rated]:
        logits = (rows @ self.weights[:-1] + self.weights[-1] for rows in features)
        exponents = (np.exp(rows - rows.max(axis=1, keepdims=True)) for rows in logits)
        return [vote(rows / rows.sum(axis=1, keepdims=True)) for rows in exponents]


@dataclass(frozen=True)
class Checker:
    reads: Reads
    heads: dict[str, Head]
    """By training domain. The head of ALL_DOMAINS is the one that is served."""

    @classmethod
    def load(cls, folder: Path) -> "Checker":
        with np.load(folder / _FILE) as saved:
            heads = dict(zip(saved["domains"].tolist(), map(Head, saved["weights"]), strict=True))
            return cls(saved["reads"].item(), heads)

    def save(self, folder: Path) -> None:
        weights = np.stack([head.weights for head in self.heads.values()])
        np.savez(folder / _FILE, reads=self.reads, domains=list(self.heads), weights=weights)


def vote(probabilities: NDArray[np.floating]) -> Rated:
    """The rating that most documents get. Mean probability settles a tie."""
    mean = probabilities.mean(axis=0)
    votes = np.bincount(probabilities.argmax(axis=1), minlength=len(RATINGS))
    winner = max(range(len(RATINGS)), key=lambda index: (votes[index], mean[index]))
    return Rated(RATINGS[winner], dict(zip(RATINGS, mean.tolist(), strict=True)))


def statements(case: Case, arguments: Sequence[str] | None) -> list[Statement]:
    """Give `arguments` to a checker that reads them, and None to one that reads passages."""
    if arguments is not None:
        return [[argument] for argument in arguments]
    return [[sentence.text for sentence in passage] for passage in passages(case.sentences)]


def features(encoder: Encoder, claims: Sequence[str], said: Sequence[Sequence[Statement]]) -> list[Vectors]:
    """For each claim, a row a statement: both embeddings and their cosine. With no statement, one row of the claim."""
    texts = [text for own in said for statement in own for text in statement]
    vectors = encoder.embed([*claims, *texts], "embedding")
    rows, start = [], len(claims)
    for claim, own in zip(vectors, said, strict=False):
        means = np.zeros((max(1, len(own)), len(claim)), dtype=np.float32)
        for index, statement in enumerate(own):
            means[index] = normalised(vectors[start : start + len(statement)].mean(axis=0))
            start += len(statement)
        rows.append(np.hstack([np.broadcast_to(claim, means.shape), means, (means @ claim)[:, None]]))
    return rows
