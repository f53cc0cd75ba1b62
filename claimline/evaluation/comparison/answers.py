"""What a version makes of a validation set, along the path that `check` takes."""

from typing import Any

import pandas as pd

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.results import CHECKER_RATING
from claimline.evaluation.comparison.measures import CONFIDENCE
from claimline.evaluation.comparison.validation_set import CORRECTION, PROBE, RATING, REFERENCE, VERDICT
from claimline.evaluation.sari import sari
from claimline.inference.models.nli import Nli
from claimline.records import Stance
from claimline.system.progress import progress_bar
from claimline.text.spelling import tidied

# What each kind of row asks of a version. The first field is its prediction.
_FIELDS_OF = {
    VERDICT: ["verdict"],
    PROBE: ["verdict", "probabilities"],
    RATING: [CHECKER_RATING],
    CORRECTION: ["correction", "evidence"],
    REFERENCE: ["correction"],
}
_CLAIMS_AT_ONCE = 100


def answers(model: LoadedModel, claims: pd.DataFrame, judge: Nli) -> pd.DataFrame:
    """Each row with what was `predicted`, blank for nothing, and a `score` from 0 to 1."""
    tables = []
    with progress_bar(f"scoring {model.name} ({len(claims):,})", len(claims)) as bar:
        for kind, rows in claims.groupby("kind", sort=False):
            for start in range(0, len(rows), _CLAIMS_AT_ONCE):
                tables.append(_answers(model, some := rows[start : start + _CLAIMS_AT_ONCE], str(kind), judge))
                bar.update(len(some))
    return pd.concat(tables, ignore_index=True).drop(columns=["claim", "documents"])


def _answers(model: LoadedModel, rows: pd.DataFrame, kind: str, judge: Nli) -> pd.DataFrame:
    documents = [[(f"document {at}", str(text)) for at, text in enumerate(texts, 1)] for texts in rows["documents"]]
    found = model.answer(list(rows["claim"]), documents, _FIELDS_OF[kind])
    predicted = [answer[_FIELDS_OF[kind][0]] or "" for answer in found]
    scores: list[Any] = [answer == gold for answer, gold in zip(predicted, rows["gold"], strict=True)]
    if kind == REFERENCE:
        triples = zip(rows["claim"], predicted, rows["gold"], strict=True)
        scores = [sari(claim, edited, reference) / 100 if edited else 0 for claim, edited, reference in triples]
    if kind == CORRECTION:
        evidence = [" ".join(cited["text"] for cited in answer["evidence"]) for answer in found]
        pairs = [(tidied(premise), tidied(text)) for premise, text in zip(evidence, predicted, strict=True) if text]
        judged = iter(judge.infer(pairs))
        scores = [bool(text) and next(judged).stance is Stance.SUPPORTS for text in predicted]
    table = rows.assign(predicted=predicted, score=list(map(float, scores)))
    if kind != PROBE:
        return table
    given = [answer["probabilities"][gold] for answer, gold in zip(found, rows["gold"], strict=True)]
    return pd.concat([table, table.assign(kind=CONFIDENCE, score=given)])
