"""The pooled checker: one linear model over a claim and all its arguments, in place of a vote.

A domain has about a thousand claims and a weak signal. So the model is a strongly penalised ridge regression, in which
a rating shares its target with its neighbours on the scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.model_selection import KFold
from sklearn.preprocessing import normalize

from claimline.inference.models.encoder import Encoder
from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Brief, Examples, Rated
from claimline.methods.rating.checkers.features import Features, describe
from claimline.methods.rating.checkers.ridge import Design, fit_ridge

Arrays = dict[str, NDArray[Any]]

# The squared length of each block in a typical row, which sets how freely the ridge may use it.
_SHARES = {
    "claim cues": 0.2,
    "argument cues": 0.2,
    "overlap": 0.05,
    "stances": 0.02,
    "claim wording": 0.7,
    "claim subject": 0.3,
    "argument subject": 0.5,
    "claim words": 1.0,
    "rare claim words": 0.5,
    "argument words": 2.0,
}
_NEIGHBOUR_WIDTH = 0.75
_FOLDS = 5
_FILE = "pooled.npz"


@dataclass(frozen=True)
class PooledChecker:
    encoder: Encoder
    wording: Encoder | None
    learned: Arrays

    @classmethod
    def load(cls, folder: Path, encoder: Encoder, wording: Encoder | None) -> "PooledChecker":
        with np.load(folder / _FILE) as saved:
            return cls(encoder, wording, dict(saved))

    def rate(self, briefs: Sequence[Brief]) -> list[Rated]:
        if not briefs:
            return []
        rows = _design(describe(briefs, self.encoder, self.wording), self.learned)
        scores = np.maximum(rows.scores(self.learned["weights"], self.learned["offsets"]), 1e-4)
        return [Rated.likeliest(row / row.sum()) for row in scores]


def train_pooled(
    training: Examples,
    validation: Examples,
    encoder: Encoder,
    wording: Encoder | None,
    penalties: Sequence[float],
    folder: Path,
) -> None:
    features = describe(training.briefs, encoder, wording)
    learned = _scales(features)
    rows, held = _design(features, learned), _design(describe(validation.briefs, encoder, wording), learned)
    steps = np.arange(len(RATINGS))
    targets = normalize(np.exp(-0.5 * ((steps[:, None] - steps) / _NEIGHBOUR_WIDTH) ** 2), "l1")
    wanted = targets[training.labels]
    models = {penalty: fit_ridge(rows, wanted, penalty) for penalty in penalties}
    penalty = min(models, key=lambda each: np.square(held.scores(*models[each]) - targets[validation.labels]).sum())
    folds = KFold(min(_FOLDS, len(wanted)), shuffle=True, random_state=0).split(wanted)
    left_out = [rows.taken(out).scores(*fit_ridge(rows.taken(kept), wanted[kept], penalty)) for kept, out in folds]
    unseen = np.vstack([*left_out, held.scores(*models[penalty])])
    offsets = matching_offsets(unseen, np.bincount(training.labels, minlength=len(RATINGS)) / len(training.labels))
    weights, intercepts = models[penalty]
    np.savez_compressed(folder / _FILE, **learned, weights=weights, offsets=intercepts + offsets)  # type: ignore[arg-type]


def matching_offsets(scores: NDArray[np.floating], shares: NDArray[np.floating]) -> NDArray[np.float64]:
    """Offsets under which each rating wins its share of the rows. Without them, the commonest wins nearly all."""
    offsets = np.zeros(len(shares))
    for step in np.geomspace(0.1, 0.002, 400):
        offsets += step * (shares - np.bincount((scores + offsets).argmax(1), minlength=len(shares)) / len(scores))
    return offsets


def _scales(features: Features) -> Arrays:
    scales: Arrays = {}
    for name, rows in features.measures.items():
        spread = rows.std(0) * np.sqrt(rows.shape[1])
        scales |= {f"{name} mean": rows.mean(0), f"{name} scale": np.where(spread > 1e-6, spread, np.inf)}
    for name, rows in features.embeddings.items():
        scales |= {f"{name} mean": rows.mean(0), f"{name} scale": np.ones(1)}
    for name, counts in features.words.items():
        scales[f"{name} seen"], scales[f"{name} claims"] = np.unique(counts.indices, return_counts=True)
    return scales | {"claims": np.array(features.words["claim words"].shape[0])}


def _design(features: Features, learned: Arrays) -> Design:
    dense = features.measures | features.embeddings
    blocks = {name: (rows - learned[f"{name} mean"]) / learned[f"{name} scale"] for name, rows in dense.items()}
    # Words count by frequency alone: rarity would favour a topic's own terms, which do not carry over.
    blocks |= {name: normalize(counts)[:, learned[f"{name} seen"]] for name, counts in features.words.items()}
    claims, seen = features.words["claim words"], learned["claim words seen"]
    holding = np.zeros(claims.shape[1])
    holding[seen] = learned["claim words claims"]
    blocks["rare claim words"] = normalize(
        claims.multiply(1 + np.log((1 + learned["claims"]) / (1 + holding))).tocsr()
    )[:, seen]
    scaled = {name: (rows * np.sqrt(_SHARES[name])).astype(np.float32) for name, rows in blocks.items()}
    return Design(np.hstack([scaled.pop(name) for name in dense]), sparse.hstack(list(scaled.values()), format="csr"))
