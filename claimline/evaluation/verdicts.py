"""The verdicts of each system as a table, and the figures on corpora whose labels say what the evidence shows."""

from collections.abc import Mapping, Sequence
from math import nan

import pandas as pd

from claimline.evaluation.bootstrap import Bootstrap, Scores, figure
from claimline.evaluation.controls import OURS
from claimline.evaluation.figures import Figures
from claimline.evaluation.settings import EvaluationSettings
from claimline.labels import ALL_VERDICTS, ALLOWED_BY, UNVERIFIED, VERDICTS
from claimline.methods.explaining.accounts import Account
from claimline.methods.reading.findings import READ_AS, Finding
from claimline.methods.reading.readings import Scope


def verdict_rows(claims: pd.DataFrame, system: str, findings: Sequence[Finding]) -> pd.DataFrame:
    """`predicted` and its probabilities leave `unverified` out, for the corpora that have no such label."""
    chances = pd.DataFrame([each.probabilities for each in findings], index=claims.index)[list(VERDICTS)]
    chances = chances.div(chances.sum(axis=1), axis=0)
    return _rows(claims, system, [each.verdict for each in findings]).assign(
        predicted=chances.idxmax(axis=1),
        needs_review=[each.needs_review for each in findings],
        has_evidence=[bool(question.documents) for question in claims["question"]],
        **{f"probability_{verdict.replace('-', '_')}": chances[verdict] for verdict in VERDICTS},
    )


def cites_support(claims: pd.DataFrame, accounts: Sequence[Account]) -> list[float]:
    """For a supported claim whose support people have marked, 1 if the first passage cited is among it. Else NaN."""

    def is_among(account: Account, marked: Sequence[str]) -> bool:
        sentences = [" ".join(text.split()) for text in marked]
        return any(line.sentence.text in text for line, _ in account.cited[:1] for text in sentences)

    return [
        float(is_among(account, marked)) if label == "supported" and len(marked) else nan
        for label, marked, account in zip(claims["source_rating"], claims["deciding"], accounts, strict=True)
    ]


def part_rows(claims: pd.DataFrame, findings: Sequence[Finding]) -> list[pd.DataFrame]:
    """What the reader and the detector would each have said of the same passages, without the judge."""
    wholes = [each.dossier.of(Scope.WHOLE) for each in findings]
    read = [READ_AS[found[0].impression.stance] if found else UNVERIFIED for found in wholes]
    detected = _rows(claims, "detector-alone", [each.detection.verdict for each in findings])
    detected["predicted"] = [each.detection.likeliest for each in findings]
    return [_rows(claims, "reader-alone", read), detected]


def control_rows(claims: pd.DataFrame, predictions: Mapping[str, Sequence[str]]) -> list[pd.DataFrame]:
    return [_rows(claims, system, verdicts) for system, verdicts in predictions.items()]


def evidence_figures(verdicts: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """By corpus. Where labels tell all four verdicts apart, the measure is macro-F1."""
    figures = {}
    for corpus, rows in verdicts.groupby("corpus"):
        allowed, bootstrap = rows["source_rating"].map(ALLOWED_BY), Bootstrap(rows["id"], settings)
        of_four = set(allowed) == {(verdict,) for verdict in ALL_VERDICTS}
        rows = rows.assign(gold=allowed.str[0], predicted=rows["verdict"])
        scores = {
            str(system): bootstrap.macro_f1(each, ALL_VERDICTS) if of_four else _balanced_accuracy(bootstrap, each)
            for system, each in rows.groupby("system", sort=False)
        }
        ours = rows[rows["system"] == OURS]
        sure, marked = ours[~ours["needs_review"]], ours[ours["cites_support"].notna()]
        right = sure["gold"] == sure["predicted"] if of_four else _is_on_the_right_side(sure)
        figures[str(corpus)] = {
            "claims": len(ours),
            "measure": "macro-F1 of four verdicts" if of_four else "balanced accuracy of true",
            "systems": {
                system: {"score": figure(score), "our_gain": figure(scores[OURS] - score) if system != OURS else None}
                for system, score in scores.items()
            },
            "cites_support": figure(bootstrap.mean(marked, marked["cites_support"] == 1)) if len(marked) else None,
            "without_review": figure(bootstrap.mean(ours, ~ours["needs_review"])),
            "right_without_review": figure(bootstrap.mean(sure, right)),
        }
    return figures


def _balanced_accuracy(bootstrap: Bootstrap, rows: pd.DataFrame) -> Scores:
    sides = (rows[rows["gold"] == "true"], rows[rows["gold"] != "true"])
    first, second = (bootstrap.mean(side, _is_on_the_right_side(side)) for side in sides)
    return (first + second) / 2


def _is_on_the_right_side(rows: pd.DataFrame) -> pd.Series:
    return (rows["gold"] == "true") == (rows["predicted"] == "true")


def _rows(claims: pd.DataFrame, system: str, verdicts: Sequence[str]) -> pd.DataFrame:
    table = claims[["id", "corpus", "source_rating"]].assign(
        system=system, gold=claims["verdict"], verdict=list(verdicts)
    )
    return table.assign(
        predicted=table["verdict"].replace(UNVERIFIED, "half-true"),
        unverified=table["verdict"] == UNVERIFIED,
        needs_review=False,
        has_evidence=True,
    )
