"""The table on which versions are compared. It holds whole documents, so it needs no workspace."""

from collections.abc import Mapping

import pandas as pd

from claimline.detection.probes import behaviour_probes
from claimline.digests import subsample
from claimline.editing.lessons import read_lessons
from claimline.promotion.settings import HoldOutSettings

KINDS = VERDICT, RATING, CORRECTION, REFERENCE, PROBE = "verdict", "rating", "correction", "reference", "probe"
COLUMNS = ["id", "kind", "claim", "documents", "gold", "domains"]


def trial_set(
    detected: pd.DataFrame, rated: pd.DataFrame, documents: Mapping[str, list[str]], settings: HoldOutSettings
) -> pd.DataFrame:
    """`detected` and `rated` are validation claims. No model learns from the bundled rows either."""
    detected, rated = (claims[claims["id"].isin(documents)] for claims in (detected, rated))
    wrong = detected[detected["verdict"] != "true"]
    wrong = wrong[wrong["id"].isin(subsample(wrong["id"], settings.corrections))]
    rows = [
        (own["id"], kind, own["claim"], documents[own["id"]], own[gold], list(own["domains"]))
        for kind, claims, gold in (
            (VERDICT, detected, "verdict"),
            (RATING, rated, "rating"),
            (CORRECTION, wrong, "verdict"),
        )
        for own in claims.to_dict("records")
    ]
    lessons = enumerate(read_lessons(None)[1][: settings.references], 1)
    rows += [(f"reference-{at}", REFERENCE, own.claim, [own.evidence], own.correction, []) for at, own in lessons]
    probes = behaviour_probes()
    chosen = set(subsample({own.id for own in probes}, settings.probes))
    rows += [
        (f"{own.id}-{own.expected}", PROBE, own.claim, [own.evidence], own.expected, [])
        for own in probes
        if own.id in chosen
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
