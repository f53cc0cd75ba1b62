"""A challenger against a rival, on the same rows. Each measure runs from 0 to 1, and higher is better."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from pydantic import BaseModel

from claimline.evaluation.bootstrap import Bootstrap, Scores, mean_of
from claimline.evaluation.comparison.settings import PromotionSettings
from claimline.evaluation.comparison.validation_set import (
    CORRECTION,
    EVIDENCE,
    PROBE,
    RATING,
    REFERENCE,
    UNRELATED,
    VERDICT,
)
from claimline.evaluation.settings import EvaluationSettings
from claimline.labels import ALL_VERDICTS, ALLOWED_BY

CONFIDENCE = "confidence"
"""A second reading of the probes. Random ratings make a model unsure long before they change its verdicts."""
MEASURES = {
    VERDICT: "verdicts, macro-F1",
    EVIDENCE: "verdicts on real evidence",
    RATING: "ratings, macro-F1",
    CORRECTION: "claims given a supported correction",
    REFERENCE: "bundled corrections, SARI",
    PROBE: "bundled probes, share right",
    CONFIDENCE: "bundled probes, probability given to the right verdict",
    UNRELATED: "claims left unverified by another's evidence",
}
_POOLED = "pooled"
"""A loss that is spread over the sets may stay within the margin of each, and show only in their sum."""
_COMPARED = MEASURES | {_POOLED: "all verdicts together, share right"}


def rows_of(measure: str) -> str:
    """The kind of validation rows on which a measure is taken."""
    return PROBE if measure == CONFIDENCE else measure


class Comparison(BaseModel):
    measure: str
    frozen: bool
    claims: int
    rival: int
    """The version that the challenger is compared with."""
    theirs: float
    ours: float
    margin: float

    @property
    def holds(self) -> bool:
        return round(self.theirs - self.ours, 4) <= self.margin

    @property
    def can_fail(self) -> bool:
        """With few claims, the margin may be more than there is to lose."""
        return self.margin < self.theirs

    def __str__(self) -> str:
        return (
            f"{self.measure}{' on the frozen set' * self.frozen}: {self.ours:.3f} against version {self.rival}'s "
            f"{self.theirs:.3f}, with a margin of {self.margin:.3f}"
        )


def against_champion(
    ours: pd.DataFrame, theirs: pd.DataFrame, version: int, settings: PromotionSettings
) -> Iterator[Comparison]:
    """Overall, and for verdicts and ratings in every domain or corpus."""
    ours, theirs = _with_pooled(ours), _with_pooled(theirs)
    for kind, measure in _COMPARED.items():
        if (rows := ours[ours["kind"] == kind]).empty:
            continue
        yield _compare(measure, rows, theirs, version, settings)
        if kind in (VERDICT, EVIDENCE, RATING):
            for domain, in_domain in rows.explode("domains").groupby("domains"):
                yield _compare(f"{measure}, {domain}", rows.loc[in_domain.index], theirs, version, settings)


def against_best(
    ours: pd.DataFrame, earlier: Mapping[int, pd.DataFrame], settings: PromotionSettings
) -> Iterator[Comparison]:
    """On each measure, against whichever earlier champion was best at it. A later measure may have none yet."""
    ours, earlier = _with_pooled(ours), {version: _with_pooled(theirs) for version, theirs in earlier.items()}
    for kind, measure in _COMPARED.items():
        rows = ours[ours["kind"] == kind]
        counts = {version: int((theirs["kind"] == kind).sum()) for version, theirs in earlier.items()}
        # A sum that lacks one of the sets cannot be ranked beside a whole one.
        fewest = max([1, *counts.values()]) if kind == _POOLED else 1
        rivals = {version: earlier[version] for version, count in counts.items() if count >= fewest}
        if len(rows) and rivals:
            each = [
                _compare(measure, rows, theirs, version, settings, frozen=True) for version, theirs in rivals.items()
            ]
            yield max(each, key=lambda comparison: comparison.theirs)


def _with_pooled(answers: pd.DataFrame) -> pd.DataFrame:
    if (verdicts := answers[answers["kind"].isin((VERDICT, EVIDENCE, PROBE))]).empty:
        return answers
    pooled = verdicts.assign(id=verdicts["kind"] + " " + verdicts["id"], kind=_POOLED)
    return pd.concat([answers, pooled], ignore_index=True)


def _compare(
    measure: str,
    ours: pd.DataFrame,
    rival: pd.DataFrame,
    version: int,
    settings: PromotionSettings,
    *,
    frozen: bool = False,
) -> Comparison:
    theirs = rival[(rival["kind"] == ours["kind"].iloc[0]) & rival["id"].isin(ours["id"])]
    ours = ours[ours["id"].isin(theirs["id"])]
    bootstrap = Bootstrap(ours["id"], EvaluationSettings())
    our_scores, other = _scores(bootstrap, ours), _scores(bootstrap, theirs)
    # If k of n answers go wrong and none comes right, that is sqrt(k) standard errors. The bootstrap misses this in a
    # handful of claims, where it may find no spread at all. Two measures count no answers.
    kind = ours["kind"].iloc[0]
    stated = settings.confidence_margin if kind == CONFIDENCE else settings.margin
    few = 0 if kind in (REFERENCE, CONFIDENCE) else settings.chance**2 / len(ours)
    by_chance = max(settings.chance * np.nanstd((our_scores - other)[1:]), few)
    return Comparison(
        measure=measure,
        frozen=frozen,
        claims=len(ours),
        rival=version,
        theirs=round(other[0], 4),
        ours=round(our_scores[0], 4),
        margin=round(min(1, max(stated, by_chance)), 4),
    )


def _scores(bootstrap: Bootstrap, rows: pd.DataFrame) -> Scores:
    if rows["kind"].iloc[0] == EVIDENCE:
        return mean_of(_on_corpus(bootstrap, corpus) for _, corpus in rows.explode("domains").groupby("domains"))
    if rows["kind"].iloc[0] in (VERDICT, RATING):
        return bootstrap.macro_f1(rows, set(rows["gold"]))
    return bootstrap.mean(rows, rows["score"])


def _on_corpus(bootstrap: Bootstrap, rows: pd.DataFrame) -> Scores:
    """As in the report: macro-F1 where the labels tell all four verdicts apart, else balanced accuracy of `true`."""
    allowed = rows["gold"].map(ALLOWED_BY)
    if set(allowed) == {(verdict,) for verdict in ALL_VERDICTS}:
        return bootstrap.macro_f1(rows.assign(gold=allowed.str[0]), ALL_VERDICTS)
    sides = rows.groupby(allowed.str[0] == "true")
    return mean_of(bootstrap.mean(side, (side["predicted"] == "true") == is_true) for is_true, side in sides)
