"""The claims that the reader reads, with their whole documents."""

import datetime

import pandas as pd

from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.labels import ALLOWED_BY
from claimline.methods.detection.reserve import is_reserved
from claimline.methods.reading.readings import Question
from claimline.tasks.support.corpora import documents_of
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage


def questions_of(stage: Stage, claims: pd.DataFrame) -> list[Question]:
    documents = documents_of(stage, claims["id"])
    return [
        Question(claim, documents.get(claim_id, []), datetime.date.fromisoformat(date) if date else None)
        for claim_id, claim, date in zip(claims["id"], claims["claim"], claims["date"], strict=True)
    ]


def for_the_judge(claims: pd.DataFrame, each_label: int | None) -> pd.DataFrame:
    """Training claims, with as many of a rare label as of a common one. The detector has learned no published one.

    Each `stands_for` so many of its corpus's claims with its label.
    """
    claims = claims[claims["trains_judge"] & (claims["split"] == "train") & claims["fit_shared"]]
    incoming = claims["corpus"] == INCOMING_CORPUS
    published = claims[~incoming & (~claims["trains_detector"] | claims["key"].map(is_reserved))]
    kinds = published["source_rating"].map(ALLOWED_BY)
    chosen = [
        (some := subsample_of(rows, each_label)).assign(stands_for=len(rows) / len(some))
        for _, rows in published.groupby(["corpus", kinds])
    ]
    return pd.concat([*chosen, claims[incoming].assign(stands_for=1.0)])
