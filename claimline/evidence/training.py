"""Train the retriever as MAGIC does: a claim against its own review article and one of the same topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy, normalize

from claimline.evidence.retrieval import Retriever
from claimline.evidence.settings import RetrieverSettings
from claimline.inference.encoder import Encoder, Vectors, normalised
from claimline.text.sentences import split_sentences

_BATCH = 64
_TEMPERATURE = 0.05


@dataclass(frozen=True)
class Review:
    claim: str
    topics: Sequence[str]
    text: str


@dataclass(frozen=True)
class _Embedded:
    claims: Vectors
    sentences: Vectors
    """By review, sentence and dimension."""
    rivals: list[NDArray[np.intp]]
    """For each review, the others that share a topic with it, or all others if none does."""

    def best_similarities(self, projection: Vectors) -> Vectors:
        """Of each claim (row) to the nearest sentence of each review (column)."""
        sentences = normalised(self.sentences @ projection)
        return np.stack([(sentences @ claim).max(axis=1) for claim in normalised(self.claims @ projection)])

    def reciprocal_rank(self, projection: Vectors) -> float:
        rows = enumerate(self.best_similarities(projection))
        return float(np.mean([1 / (1 + np.sum(row[self.rivals[own]] >= row[own])) for own, row in rows]))


def train_retriever(
    encoder: Encoder, training: Sequence[Review], validation: Sequence[Review], settings: RetrieverSettings
) -> tuple[Retriever, dict[str, float]]:
    """Keeps the epoch that ranks validation reviews best, which is the untuned encoder unless one beats it."""
    learned, held = _embed(encoder, training, settings), _embed(encoder, validation, settings)
    projections = _fit(learned, settings)
    ranks = [held.reciprocal_rank(projection) for projection in projections]
    epoch = int(np.argmax(ranks))
    similarities = held.best_similarities(projections[epoch])
    own = np.eye(len(validation), dtype=bool)
    threshold = float(np.quantile(similarities[~own], 1 - settings.false_match_rate))
    metrics = {
        "validation_reciprocal_rank": ranks[epoch],
        "validation_reciprocal_rank_untuned": ranks[0],
        "validation_own_review_found": float(np.mean(similarities[own] >= threshold)),
        "epoch_kept": epoch,
        "threshold": threshold,
    }
    return Retriever(encoder, projections[epoch], threshold), metrics


def _embed(encoder: Encoder, reviews: Sequence[Review], settings: RetrieverSettings) -> _Embedded:
    texts = []
    for review in reviews:
        sentences = split_sentences(review.text) or [review.text]
        texts += [sentences[int(at)] for at in np.linspace(0, len(sentences), settings.sentences, endpoint=False)]
    vectors = encoder.embed([*(review.claim for review in reviews), *texts], "embedding review articles")
    topics = sorted({topic for review in reviews for topic in review.topics})
    member = np.array([[topic in review.topics for topic in topics] for review in reviews], dtype=bool)
    rivals = []
    for own in range(len(reviews)):
        others = np.arange(len(reviews)) != own
        alike = member[:, member[own]].any(axis=1) & others
        rivals.append(np.flatnonzero(alike if alike.any() else others))
    count = len(reviews)
    return _Embedded(vectors[:count], vectors[count:].reshape(count, settings.sentences, -1), rivals)


def _fit(reviews: _Embedded, settings: RetrieverSettings) -> list[Vectors]:
    """The projection before training and after each epoch."""
    random = np.random.default_rng(settings.seed)
    claims, sentences = torch.from_numpy(reviews.claims), torch.from_numpy(reviews.sentences)
    projection = torch.eye(claims.shape[1], requires_grad=True)
    optimizer = torch.optim.Adam([projection], lr=settings.learning_rate)
    projections = [projection.detach().numpy().copy()]
    for _ in range(settings.epochs):
        for rows in np.array_split(random.permutation(len(claims)), max(1, len(claims) // _BATCH)):
            articles = np.concatenate([rows, [random.choice(reviews.rivals[row]) for row in rows]])
            queries = normalize(claims[rows] @ projection, dim=-1)
            scores = (normalize(sentences[articles] @ projection, dim=-1) @ queries.T).amax(1).T / _TEMPERATURE
            # One row's rival may be another row's own review, which is then no negative for that row.
            repeated = torch.from_numpy((rows[:, None] == articles) & ~np.eye(len(rows), len(articles), dtype=bool))
            optimizer.zero_grad()
            cross_entropy(scores.masked_fill(repeated, -torch.inf), torch.arange(len(rows))).backward()
            optimizer.step()
        projections.append(projection.detach().numpy().copy())
    return projections
