"""The validation claims, with their documents, on which a new version must match the champion."""

from collections import defaultdict

from claimline.evaluation.comparison.settings import HoldOutSettings
from claimline.evaluation.comparison.validation_set import KINDS, validation_set
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import DOCUMENT_TABLES, DOCUMENTS_AT_ONCE
from claimline.tasks.support.rows import subsample_of, to_learn_from
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.settings(HoldOutSettings)
    claims = to_learn_from(stage.read("data/topics/claims.parquet"), "validation")
    detected, rated = (subsample_of(claims[claims[f"for_{part}"]], settings.claims) for part in ("detector", "checker"))
    wanted = {*detected["id"], *rated["id"]}
    documents = defaultdict(list)
    for path in DOCUMENT_TABLES:
        for part in stage.read_parts(path, DOCUMENTS_AT_ONCE):
            for claim_id, text in zip(part["id"].tolist(), part["text"].tolist(), strict=True):
                if claim_id in wanted:
                    documents[claim_id].append(text)
    stage.write(
        "data/held_out/claims.parquet",
        validation_set(detected, rated, dict(documents), settings),
        gates.unique("id", "kind"),
        gates.filled("claim"),
        gates.covers("kind", KINDS, "every measure of promotion has validation claims"),
    )
