"""The table on which versions are compared. It holds whole documents, so it needs no workspace."""

from collections.abc import Mapping

import pandas as pd

from claimline.evaluation.comparison.settings import HoldOutSettings
from claimline.methods.detection.probes import behaviour_probes
from claimline.methods.editing.lessons import read_lessons
from claimline.system.digests import subsample

KINDS = VERDICT, RATING, CORRECTION, REFERENCE, PROBE = "verdict", "rating", "correction", "reference", "probe"
COLUMNS = ["id", "kind", "claim", "documents", "gold", "domains"]


def validation_set(
    detected: pd.DataFrame, rated: pd.DataFrame, documents: Mapping[str, list[str]], settings: HoldOutSettings
) -> pd.DataFrame:
    """`detected` and `rated` are validation claims. No model learns from the bundled rows either."""
    detected, rated = (claims[claims["id"].isin(documents)] for claims in (detected, rated))
    wrong = detected[detected["verdict"] != "true"]
    wrong = wrong[wrong["id"].isin(subsample(wrong["id"], settings.corrections))]
    rows = [
        (row["id"], kind, row["claim"], documents[row["id"]], row[gold], list(row["domains"]))
        for kind, claims, gold in (
            (VERDICT, detected, "verdict"),
            (RATING, rated, "rating"),
            (CORRECTION, wrong, "verdict"),
        )
        for row in claims.to_dict("records")
    ]
    lessons = enumerate(read_lessons(None)[1][: settings.references], 1)
    rows += [
        (f"reference-{at}", REFERENCE, lesson.claim, [lesson.evidence], lesson.correction, []) for at, lesson in lessons
    ]
    probes = behaviour_probes()
    chosen = set(subsample({probe.id for probe in probes}, settings.probes))
    rows += [
        (f"{probe.id}-{probe.expected}", PROBE, probe.claim, [probe.evidence], probe.expected, [])
        for probe in probes
        if probe.id in chosen
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
