"""Train the retriever as MAGIC does: a claim against its own review article and one of the same topic."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from claimline.inference.models.encoder import Encoder, Vectors
from claimline.inference.models.files import copy_model, copy_pooling
from claimline.inference.models.tower import Tower
from claimline.inference.models.tuning import save_tuned, tune
from claimline.methods.retrieval.retrieval import TOWERS, Retriever
from claimline.methods.retrieval.review_articles import TEMPERATURE, Embedded, ReviewArticle, rivals_of
from claimline.methods.retrieval.settings import RetrieverSettings
from claimline.system.atomic_files import remove

Metrics = dict[str, float]
Reviews = Sequence[ReviewArticle]


def train_projection(
    encoder: Encoder, training: Reviews, validation: Reviews, settings: RetrieverSettings, folder: Path
) -> Metrics:
    """Saves the epoch that ranks validation reviews best, which is the untuned encoder unless one beats it."""
    if min(len(training), len(validation)) < 2:
        return _save_untried(encoder, folder)
    learned, held = (Embedded.of(reviews, encoder, encoder, settings.sentences) for reviews in (training, validation))
    projections = _fit(learned, settings)
    ranks = [held.reciprocal_rank(projection) for projection in projections]
    return _save(encoder, held, projections[int(np.argmax(ranks))], ranks, settings, folder)


def train_towers(
    bases: Sequence[Tower], training: Reviews, validation: Reviews, settings: RetrieverSettings, folder: Path
) -> Metrics:
    """Saves the tuned towers if they rank validation reviews better than the untuned ones, and else those."""

    def save_bases() -> None:
        for base, side in zip(bases, TOWERS, strict=True):
            remove(folder / side)
            copy_model(base.folder, folder / side)

    if min(len(training), len(validation)) < 2:
        save_bases()
        return _save_untried(bases[0], folder)
    _tune_towers(bases, training, settings, folder)
    tuned = [Tower(folder / side, bases[0].runtime) for side in TOWERS]
    held = [Embedded.of(validation, claims, sentences, settings.sentences) for claims, sentences in (bases, tuned)]
    plain = np.eye(held[0].claims.shape[1], dtype=np.float32)
    ranks = [each.reciprocal_rank(plain) for each in held]
    if ranks[1] <= ranks[0]:
        save_bases()
    return _save(bases[0], held[int(np.argmax(ranks))], plain, ranks, settings, folder)


def _save(
    encoder: Encoder, held: Embedded, projection: Vectors, ranks: list[float], settings: RetrieverSettings, folder: Path
) -> Metrics:
    similarities = held.best_similarities(projection)
    diagonal = np.eye(len(similarities), dtype=bool)
    threshold = float(np.quantile(similarities[~diagonal], 1 - settings.false_match_rate))
    Retriever(encoder, encoder, projection, threshold).save(folder)
    return {
        "validation_reciprocal_rank": max(ranks),
        "validation_reciprocal_rank_untuned": ranks[0],
        "validation_own_review_found": float(np.mean(similarities[diagonal] >= threshold)),
        "tuned_kept": float(max(ranks) > ranks[0]),
        "threshold": threshold,
    }


def _save_untried(encoder: Encoder, folder: Path) -> Metrics:
    """With too few reviews to learn or to choose, nothing is tuned and every document passes."""
    Retriever(encoder, encoder, np.eye(encoder.embed([]).shape[1], dtype=np.float32), -1.0).save(folder)
    return {"tuned_kept": 0.0, "threshold": -1.0}


def _fit(reviews: Embedded, settings: RetrieverSettings) -> list[Vectors]:
    """The projection before training and after each epoch."""
    random = np.random.default_rng(settings.seed)
    claims, sentences = torch.from_numpy(reviews.claims), torch.from_numpy(reviews.sentences)
    projection = torch.eye(claims.shape[1], requires_grad=True)
    optimizer = torch.optim.Adam([projection], lr=settings.learning_rate)
    projections = [projection.detach().numpy().copy()]
    for _ in range(settings.epochs):
        for rows in np.array_split(random.permutation(len(claims)), max(1, len(claims) // settings.batch_size)):
            articles = np.concatenate([rows, [random.choice(reviews.rivals[row]) for row in rows]])
            queries = normalize(claims[rows] @ projection, dim=-1)
            scores = (normalize(sentences[articles] @ projection, dim=-1) @ queries.T).amax(1).T
            optimizer.zero_grad()
            _contrast(scores, articles.tolist()).backward()
            optimizer.step()
        projections.append(projection.detach().numpy().copy())
    return projections


def _tune_towers(bases: Sequence[Tower], reviews: Reviews, settings: RetrieverSettings, folder: Path) -> None:
    networks = torch.nn.ModuleList(base.load_network(torch.float32) for base in bases)

    def loss_of(batch: list[tuple[str, str, str]]) -> torch.Tensor:
        claims, reviewed, rivals = zip(*batch, strict=True)
        articles = [*reviewed, *rivals]
        scores = bases[0].vectors(networks[0], claims) @ bases[1].vectors(networks[1], articles).T
        return _contrast(scores.float(), articles)

    random = np.random.default_rng(settings.seed)
    openings = [review.text[: 8 * Tower.max_tokens] for review in reviews]
    pairs = zip(reviews, openings, rivals_of(reviews), strict=True)
    examples = [(review.claim, article, openings[random.choice(rivals)]) for review, article, rivals in pairs]
    tune(
        bases[0],
        networks,
        examples,
        loss_of,
        _Keyed(**dict(settings), other=bases[1].identity),
        name=f"retriever {folder.name}",
    )
    for base, network, side in zip(bases, networks, TOWERS, strict=True):
        save_tuned(base, network, folder / side)
        copy_pooling(base.folder, folder / side)


class _Keyed(RetrieverSettings):
    """A checkpoint is known by its settings and one base model, and here there are two."""

    other: str


def _contrast(scores: torch.Tensor, articles: Sequence[object]) -> torch.Tensor:
    """Row i's own review is column i. Another row's rival may be that same review, and is then no negative."""
    diagonal = range(len(scores))
    repeated = [
        [column != row and article == articles[row] for column, article in enumerate(articles)] for row in diagonal
    ]
    masked = (scores / TEMPERATURE).masked_fill(torch.tensor(repeated, device=scores.device), -torch.inf)
    return cross_entropy(masked, torch.arange(len(scores), device=scores.device))
