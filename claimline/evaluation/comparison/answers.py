"""What a version makes of a validation set, along the path that `check` takes."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import pandas as pd

from claimline.checking.results import CHECKER_RATING, Texts
from claimline.evaluation.comparison.measures import CONFIDENCE
from claimline.evaluation.comparison.validation_set import (
    CORRECTION,
    EVIDENCE,
    PROBE,
    RATING,
    REFERENCE,
    UNRELATED,
    VERDICT,
)
from claimline.evaluation.sari import correction_score
from claimline.inference.models.nli import Nli
from claimline.labels import ALLOWED_BY, UNVERIFIED, VERDICTS
from claimline.records import Stance
from claimline.system.progress import progress_bar
from claimline.text.spelling import tidied

# What each kind of row asks of a version. The first field is what it `said`.
_FIELDS_OF = {
    **{kind: ["verdict", "probabilities"] for kind in (VERDICT, EVIDENCE, PROBE, UNRELATED)},
    RATING: [CHECKER_RATING],
    CORRECTION: ["correction", "evidence"],
    REFERENCE: ["correction"],
}
_CLAIMS_AT_ONCE = 100


class Answering(Protocol):
    name: str

    def answer(
        self, claims: Sequence[str], documents: Sequence[Texts], fields: Sequence[str], dates: Sequence[str | None]
    ) -> list[dict[str, Any]]: ...


def answers(model: Answering, claims: pd.DataFrame, judge: Nli) -> pd.DataFrame:
    """Each row with what was `said`, blank for nothing, what that counts as `predicted`, and a `score` from 0 to 1."""
    tables = []
    with progress_bar(f"scoring {model.name} ({len(claims):,})", len(claims)) as bar:
        for kind, rows in claims.groupby("kind", sort=False):
            for start in range(0, len(rows), _CLAIMS_AT_ONCE):
                tables.append(_answers(model, some := rows[start : start + _CLAIMS_AT_ONCE], str(kind), judge))
                bar.update(len(some))
    return pd.concat(tables, ignore_index=True).drop(columns=["claim", "documents", "date"], errors="ignore")


def _answers(model: Answering, rows: pd.DataFrame, kind: str, judge: Nli) -> pd.DataFrame:
    documents = [[(f"document {at}", str(text)) for at, text in enumerate(texts, 1)] for texts in rows["documents"]]
    # An earlier release's frozen claims have no dates.
    dates = [date if isinstance(date, str) and date else None for date in rows.get("date", [None] * len(rows))]
    found = model.answer(list(rows["claim"]), documents, _FIELDS_OF[kind], dates)
    said = [answer[_FIELDS_OF[kind][0]] or "" for answer in found]
    predicted = list(map(_likeliest, found)) if kind == VERDICT else said
    pairs = list(zip(predicted, rows["gold"], strict=True))
    scores: list[Any] = [answer in ALLOWED_BY[gold] if kind == EVIDENCE else answer == gold for answer, gold in pairs]
    if kind == REFERENCE:
        scores = list(map(correction_score, rows["claim"], predicted, rows["gold"]))
    if kind == CORRECTION:
        evidence = [" ".join(cited["text"] for cited in answer["evidence"]) for answer in found]
        pairs = [(tidied(premise), tidied(text)) for premise, text in zip(evidence, predicted, strict=True) if text]
        judged = iter(judge.infer(pairs))
        scores = [bool(text) and next(judged).stance is Stance.SUPPORTS for text in predicted]
    table = rows.assign(said=said, predicted=predicted, score=list(map(float, scores)))
    if kind != PROBE:
        return table
    given = [answer["probabilities"][gold] for answer, gold in zip(found, rows["gold"], strict=True)]
    return pd.concat([table, table.assign(kind=CONFIDENCE, score=given)])


def _likeliest(answer: Mapping[str, Any]) -> str:
    """As in the report, since a rated claim is never labelled unverified."""
    return max(VERDICTS, key=answer["probabilities"].get) if answer["verdict"] == UNVERIFIED else answer["verdict"]
