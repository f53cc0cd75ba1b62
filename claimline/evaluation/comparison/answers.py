"""What a model makes of a trial set, along the path that `check` takes."""

from copy import copy
from typing import Any

import pandas as pd

from claimline.checking.pipeline import Findings, Parts
from claimline.evaluation.comparison.measures import CONFIDENCE
from claimline.evaluation.comparison.validation_set import CORRECTION, PROBE, RATING, REFERENCE, VERDICT
from claimline.evaluation.sari import sari
from claimline.inference.models.nli import Nli
from claimline.methods.editing.differences import tidied
from claimline.records import Document, Stance
from claimline.system.progress import progress_bar

_FIELD_OF = {VERDICT: "verdict", PROBE: "verdict", RATING: "rating", CORRECTION: "correction", REFERENCE: "correction"}
_CLAIMS_AT_ONCE = 100


def answers(parts: Parts, trial: pd.DataFrame, judge: Nli, label: str) -> pd.DataFrame:
    """Each row with what was `predicted`, blank for nothing, and a `score` from 0 to 1."""
    # Ratings are the checker's by itself, so that a change in the detector neither hides nor fakes one in it.
    tables, checker = [], copy(parts)
    checker.settings = {name: values for name, values in parts.settings.items() if name != "shorten"}
    with progress_bar(f"scoring {label} ({len(trial):,})", len(trial)) as bar:
        for kind, rows in trial.groupby("kind", sort=False):
            for start in range(0, len(rows), _CLAIMS_AT_ONCE):
                tables.append(
                    _answers(
                        checker if kind == RATING else parts, rows[start : start + _CLAIMS_AT_ONCE], str(kind), judge
                    )
                )
                bar.update(min(_CLAIMS_AT_ONCE, len(rows) - start))
    return pd.concat(tables, ignore_index=True).drop(columns=["claim", "documents"])


def _answers(parts: Parts, rows: pd.DataFrame, kind: str, judge: Nli) -> pd.DataFrame:
    documents = [[Document(f"document {at}", text) for at, text in enumerate(texts, 1)] for texts in rows["documents"]]
    findings = Findings(parts, list(rows["claim"]), documents)
    predicted = [answer or "" for answer in getattr(findings, _FIELD_OF[kind])]
    scores: list[Any] = [answer == gold for answer, gold in zip(predicted, rows["gold"], strict=True)]
    if kind == REFERENCE:
        scores = [
            sari(*triple) / 100 if triple[1] else 0
            for triple in zip(rows["claim"], predicted, rows["gold"], strict=True)
        ]
    if kind == CORRECTION:
        evidence = [" ".join(each["text"] for each in cited) for cited in findings.evidence]
        found = iter(
            judge.infer(
                [(tidied(premise), tidied(text)) for premise, text in zip(evidence, predicted, strict=True) if text]
            )
        )
        scores = [bool(text) and next(found).stance is Stance.SUPPORTS for text in predicted]
    table = rows.assign(predicted=predicted, score=list(map(float, scores)))
    if kind != PROBE:
        return table
    given = [chances[gold] for chances, gold in zip(findings.probabilities, rows["gold"], strict=True)]
    return pd.concat([table, table.assign(kind=CONFIDENCE, score=given)])
