"""The table on which versions are compared. It holds whole documents, so it needs no workspace."""

from collections.abc import Mapping

import pandas as pd

from claimline.evaluation.comparison.settings import HoldOutSettings
from claimline.labels import UNVERIFIED
from claimline.methods.detection.probes import behaviour_probes
from claimline.methods.detection.swapping import partners
from claimline.methods.editing.lessons import read_lessons
from claimline.system.digests import fraction, subsample

KINDS = VERDICT, RATING, CORRECTION, REFERENCE, PROBE = "verdict", "rating", "correction", "reference", "probe"
EVIDENCE = "evidence"
"""Only a workspace with corpora of real evidence has this kind. A row's one domain is its corpus."""
UNRELATED = "unrelated"
"""A rated claim with another's documents, which should leave it unverified."""
COLUMNS = ["id", "kind", "claim", "documents", "gold", "domains", "date"]


def evenly_labelled(claims: pd.DataFrame, size: int | None) -> pd.DataFrame:
    """`size` of each corpus, taking its labels in turn, since its measure weighs a rare one as much as a common one."""
    claims = claims.iloc[claims["id"].map(fraction).argsort()]
    turns = claims.groupby(["corpus", "source_rating"]).cumcount()
    return claims.iloc[turns.argsort(kind="stable")].groupby("corpus").head(size or len(claims))


def validation_set(
    detected: pd.DataFrame,
    labelled: pd.DataFrame,
    rated: pd.DataFrame,
    documents: Mapping[str, list[str]],
    settings: HoldOutSettings,
) -> pd.DataFrame:
    """The three tables hold validation claims. No model learns from the bundled rows either."""
    detected, labelled, rated = (claims[claims["id"].isin(documents)] for claims in (detected, labelled, rated))
    wrong = detected[detected["verdict"] != "true"]
    wrong = wrong[wrong["id"].isin(subsample(wrong["id"], settings.corrections))]
    rows = [
        (row["id"], kind, row["claim"], documents[row["id"]], row[gold], list(row["domains"]), row["date"])
        for kind, claims, gold in (
            (VERDICT, detected, "verdict"),
            (EVIDENCE, labelled.assign(domains=[[title] for title in labelled["corpus_title"]]), "source_rating"),
            (RATING, rated, "rating"),
            (CORRECTION, wrong, "verdict"),
        )
        for row in claims.to_dict("records")
    ]
    ids, texts = list(detected["id"]), list(detected["claim"])
    rows += [
        (ids[row], UNRELATED, texts[row], documents[ids[other]], UNVERIFIED, [], "")
        for row, other in partners(ids, [""] * len(ids)).items()
        if set(documents[ids[row]]).isdisjoint(documents[ids[other]])
    ]
    lessons = enumerate(read_lessons(None)[1][: settings.references], 1)
    rows += [
        (f"reference-{at}", REFERENCE, lesson.claim, [lesson.evidence], lesson.correction, [], "")
        for at, lesson in lessons
    ]
    probes = behaviour_probes()
    chosen = set(subsample({probe.id for probe in probes}, settings.probes))
    rows += [
        (f"{probe.id}-{probe.expected}", PROBE, probe.claim, [probe.evidence], probe.expected, [], "")
        for probe in probes
        if probe.id in chosen
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
