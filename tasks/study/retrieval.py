"""Recall of PolitiHop's chosen sentences. Without PolitiHop, the table is empty."""

from dataclasses import replace

import numpy as np
import pandas as pd

from claimline.corpora.politihop import read_politihop
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.tower import Tower
from claimline.methods.retrieval.recall import CUTS, bm25_scores, recall
from claimline.methods.retrieval.retrieval import Retriever
from claimline.methods.retrieval.settings import RetrieverSettings
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.text.identity import claim_key


def run(stage: Stage) -> None:
    seen = set(stage.read("models/retriever/trained_on.parquet")["key"])
    rulings = [each for each in read_politihop(stage.source("politihop")) if claim_key(each.claim) not in seen]
    claims, sentences = [each.claim for each in rulings], [each.sentences for each in rulings]
    scores = {}
    if rulings:
        scores = {name: retriever.similarities(claims, sentences) for name, retriever in _retrievers(stage).items()}
        scores |= {
            "bm25": bm25_scores(claims, sentences),
            "chance": [np.zeros(len(of_claim), np.float32) for of_claim in sentences],
        }
    rows = [
        (ruling.id, system, *(recall(ranking, ruling.chosen, cut) for cut in CUTS))
        for system, found in scores.items()
        for ruling, ranking in zip(rulings, found, strict=True)
    ]
    columns = [f"recall_at_{cut}" for cut in CUTS]
    table = pd.DataFrame(rows, columns=["id", "system", *columns])
    shares = (gates.between(column, 0, 1) for column in columns)
    stage.write("data/study/retrieval/rulings.parquet", table, gates.unique("id", "system"), *shares)


def _retrievers(stage: Stage) -> dict[str, Retriever]:
    runtime = runtime_for(stage, "test")
    ours = Retriever.load(
        stage.input(f"models/retriever/{ALL_DOMAINS}"), Encoder(pretrained(stage, "encoder"), runtime)
    )
    untuned = replace(ours, projection=np.eye(len(ours.projection), dtype=np.float32))
    if stage.settings(RetrieverSettings, "train_retriever").tunes == "towers":
        claims, sentences = (Tower(pretrained(stage, role), runtime) for role in ("claim_tower", "sentence_tower"))
        untuned = replace(untuned, claims=claims, sentences=sentences)
    return {"claimline": ours, "untuned": untuned}
