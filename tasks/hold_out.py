"""The validation claims, with their documents, on which a new version must match the champion."""

from claimline.evaluation.comparison.settings import HoldOutSettings
from claimline.evaluation.comparison.validation_set import KINDS, evenly_labelled, validation_set
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import documents_of
from claimline.tasks.support.rows import subsample_of, to_learn_from
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.settings(HoldOutSettings)
    claims = to_learn_from(stage.read("data/topics/claims.parquet"), "validation")
    detected = subsample_of(claims[claims["for_detector"]], settings.claims)
    rated = subsample_of(claims[claims["for_checker"]], settings.ratings)
    labelled = stage.read("data/splits/claims.parquet").query("rating.isna() and split == 'validation' and fit_shared")
    labelled = evenly_labelled(labelled, settings.evidence)
    found = documents_of(stage, [*detected["id"], *labelled["id"], *rated["id"]])
    documents = {claim_id: [each.text for each in of_claim] for claim_id, of_claim in found.items()}
    stage.write(
        "data/held_out/claims.parquet",
        validation_set(detected, labelled, rated, documents, settings),
        gates.unique("id", "kind"),
        gates.filled("claim"),
        gates.covers("kind", KINDS, "every measure of promotion has validation claims"),
    )
