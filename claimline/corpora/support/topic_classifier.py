"""Topics for claims that have no tags."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

_ALSO_ABOVE = 0.7


class TopicClassifier:
    """One logistic regression a topic, on the words of the claim."""

    def __init__(self, claims: Sequence[str], topics: Sequence[Sequence[str]]) -> None:
        self._words = TfidfVectorizer(sublinear_tf=True)
        rows = self._words.fit_transform(claims)
        self._names = sorted({topic for of_claim in topics for topic in of_claim})
        members = ([name in of_claim for of_claim in topics] for name in self._names)
        # Threads that share such small products take three times as long.
        with threadpool_limits(1):
            self._models = [
                None if all(member) else LogisticRegression(C=3, class_weight="balanced").fit(rows, member)
                for member in members
            ]

    def topics_of(self, claims: Sequence[str]) -> list[list[str]]:
        """The likeliest topic first, then any other of which the classifier is sure."""
        if not claims:
            return []
        rows = self._words.transform(claims)
        columns = [model.predict_proba(rows)[:, 1] if model else np.ones(len(claims)) for model in self._models]
        return [
            [self._names[at] for rank, at in enumerate(np.argsort(-row)) if not rank or row[at] >= _ALSO_ABOVE]
            for row in np.column_stack(columns)
        ]
