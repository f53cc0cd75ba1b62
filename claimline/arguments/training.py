from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.utils.class_weight import compute_sample_weight

from claimline.arguments.checker import Head
from claimline.inference.encoder import Vectors
from claimline.ratings import RATINGS

Example = tuple[Vectors, str]

_NEVER = -30.0


def train_head(
    training: Sequence[Example], validation: Sequence[Example], inverse_penalties: Sequence[float]
) -> tuple[Head, float]:
    """The head that does best on validation, and its macro-F1 there."""
    features, gold = zip(*validation, strict=True)
    heads = [_fit(training, inverse_penalty) for inverse_penalty in inverse_penalties]
    scores = [f1_score(gold, [rated.rating for rated in head.rate(features)], average="macro") for head in heads]
    return heads[int(np.argmax(scores))], float(max(scores))


def _fit(examples: Sequence[Example], inverse_penalty: float) -> Head:
    features, ratings = zip(*examples, strict=True)
    counts = [len(rows) for rows in features]
    labels = [RATINGS.index(rating) for rating in ratings]
    # Every rating weighs the same, and so does every claim of a rating, however many documents it has.
    weight = np.repeat(compute_sample_weight("balanced", labels) / counts, counts)
    model = LogisticRegression(C=inverse_penalty, max_iter=1000)
    model.fit(np.vstack(features), np.repeat(labels, counts), sample_weight=weight)
    learned = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:
        learned = np.hstack([-learned / 2, learned / 2])
    weights = np.zeros((len(learned), len(RATINGS)), dtype=np.float32)
    weights[-1] = _NEVER
    weights[:, model.classes_] = learned
    return Head(weights)
