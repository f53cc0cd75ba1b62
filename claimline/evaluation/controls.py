"""What a model must beat: the majority class, one side of the input alone, and its own score on shuffled claims."""

from dataclasses import replace

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from claimline.digests import subsample
from claimline.records import Case, joined

OURS = "claimline"
SHUFFLED = "shuffled-claims"


def control_predictions(training: pd.DataFrame, test: pd.DataFrame, target: str) -> dict[str, list[str]]:
    """Both tables hold a `case` a row. The TF-IDF models read the text that our model reads."""
    predictions = {"majority": [training[target].mode()[0]] * len(test)}
    sides = {"tfidf-claim-only": lambda case: case.claim, "tfidf-evidence-only": lambda case: joined(case.sentences)}
    for system, text_of in sides.items():
        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), max_features=50_000, sublinear_tf=True),
            LogisticRegression(class_weight="balanced", max_iter=1000),
        )
        model.fit(map(text_of, training["case"]), training[target])
        predictions[system] = list(model.predict(map(text_of, test["case"])))
    return predictions


def with_shuffled_claims(claims: pd.DataFrame) -> list[Case]:
    """Each row keeps its evidence and takes another row's claim."""
    order = subsample(claims["id"], None)
    text_of = dict(zip(claims["id"], claims["claim"], strict=True))
    other = {own: text_of[order[index - 1]] for index, own in enumerate(order)}
    return [replace(case, claim=other[own]) for own, case in zip(claims["id"], claims["case"], strict=True)]
