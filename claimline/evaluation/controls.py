"""What a model must beat: the majority class, one side of the input alone, and its own score on shuffled claims."""

from dataclasses import replace

import pandas as pd
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from claimline.records import Case, joined
from claimline.system.digests import subsample

OURS = "claimline"
CLAIM_ONLY = "claim-only"
SHUFFLED = "shuffled-claims"


def control_predictions(training: pd.DataFrame, test: pd.DataFrame, target: str) -> dict[str, list[str]]:
    """Both tables hold a `case` a row. The TF-IDF models read the text that our model reads."""
    sides = []
    for text_of in (lambda case: case.claim, lambda case: joined(case.sentences) or "nothing"):
        words = TfidfVectorizer(ngram_range=(1, 2), max_features=50_000, sublinear_tf=True)
        sides.append((words.fit_transform(map(text_of, training["case"])), words.transform(map(text_of, test["case"]))))
    both = tuple(hstack(pair, format="csr") for pair in zip(*sides, strict=True))
    predictions = {"majority": [training[target].mode()[0]] * len(test)}
    for system, (known, new) in {"tfidf-claim-only": sides[0], "tfidf-evidence-only": sides[1], "tfidf": both}.items():
        model = LogisticRegression(class_weight="balanced", solver="newton-cg").fit(known, training[target])
        predictions[system] = list(model.predict(new))
    return predictions


def with_shuffled_claims(claims: pd.DataFrame) -> list[Case]:
    """Each row keeps its evidence and takes another row's claim."""
    return [replace(case, claim=claim) for case, claim in zip(claims["case"], shuffled_claims(claims), strict=True)]


def shuffled_claims(claims: pd.DataFrame) -> list[str]:
    order = subsample(claims["id"], None)
    text_of = dict(zip(claims["id"], claims["claim"], strict=True))
    other = {claim_id: text_of[order[index - 1]] for index, claim_id in enumerate(order)}
    return [other[claim_id] for claim_id in claims["id"]]
