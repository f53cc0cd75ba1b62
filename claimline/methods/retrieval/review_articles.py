"""Claims with their own review articles: what a retriever learns from, and what it is chosen on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimline.inference.models.encoder import Encoder, Vectors, normalised
from claimline.text.sentences import split_sentences

TEMPERATURE = 0.05


@dataclass(frozen=True)
class ReviewArticle:
    claim: str
    topics: Sequence[str]
    text: str

    def sample(self, count: int) -> list[str]:
        """Sentences from all over the article."""
        sentences = split_sentences(self.text) or [self.text]
        return [sentences[int(at)] for at in np.linspace(0, len(sentences), count, endpoint=False)]


@dataclass(frozen=True)
class Embedded:
    claims: Vectors
    sentences: Vectors
    """By review, sentence and dimension."""
    rivals: list[NDArray[np.intp]]

    @classmethod
    def of(cls, reviews: Sequence[ReviewArticle], claims: Encoder, sentences: Encoder, count: int) -> "Embedded":
        found = sentences.embed(
            [text for review in reviews for text in review.sample(count)], "embedding review articles"
        )
        queries = claims.embed([review.claim for review in reviews], "embedding claims")
        return cls(queries, found.reshape(len(reviews), count, -1), rivals_of(reviews))

    def best_similarities(self, projection: Vectors) -> Vectors:
        """Of each claim (row) to the nearest sentence of each review (column)."""
        sentences = normalised(self.sentences @ projection)
        return np.stack([(sentences @ claim).max(axis=1) for claim in normalised(self.claims @ projection)])

    def reciprocal_rank(self, projection: Vectors) -> float:
        rows = enumerate(self.best_similarities(projection))
        return float(np.mean([1 / (1 + np.sum(row[self.rivals[index]] >= row[index])) for index, row in rows]))


def rivals_of(reviews: Sequence[ReviewArticle]) -> list[NDArray[np.intp]]:
    """For each review, the others that share a topic with it, or all others if none does."""
    topics = sorted({topic for review in reviews for topic in review.topics})
    member = np.array([[topic in review.topics for topic in topics] for review in reviews], dtype=bool)
    rivals = []
    for index in range(len(reviews)):
        others = np.arange(len(reviews)) != index
        alike = member[:, member[index]].any(axis=1) & others
        rivals.append(np.flatnonzero(alike if alike.any() else others))
    return rivals
