"""The figures of reports/metrics.json, from the prediction tables alone."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from sacrebleu import sentence_bleu

from claimline.arguments.checker import ALL_DOMAINS
from claimline.evaluation.bootstrap import Bootstrap, Scores, figure, mean_of
from claimline.evaluation.controls import OURS
from claimline.evaluation.settings import EvaluationSettings
from claimline.ratings import RATINGS, VERDICTS

Figures = dict[str, Any]


def detector_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    corpora = sorted(set(predictions["corpus"]))
    return {name: _classifier(predictions[predictions["corpus"] == name], VERDICTS, settings) for name in corpora}


def checker_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    served = predictions["train_domain"] == ALL_DOMAINS
    cells = predictions[~served]
    inside = cells["train_domain"] == cells["test_domain"]
    bootstrap = Bootstrap(predictions["id"], settings)

    def mean_over_cells(rows: pd.DataFrame) -> Scores:
        return mean_of(bootstrap.macro_f1(cell) for _, cell in rows.groupby(["train_domain", "test_domain"]))

    figures = {"all_domains": _classifier(predictions[served], RATINGS, settings)}
    parts = {"in_domain": inside, "out_of_domain": ~inside, "strictly_out_of_domain": ~cells["in_train_domain"]}
    for name, part in parts.items():
        figures[name] = {"claims": cells.loc[part, "id"].nunique(), "systems": _compare(cells[part], mean_over_cells)}
    matrix: dict[str, Figures] = {domain: {} for domain in cells["train_domain"].unique()}
    for (train, test), cell in cells[cells["system"] == OURS].groupby(["train_domain", "test_domain"]):
        matrix[str(train)][str(test)] = {"claims": len(cell), "macro_f1": figure(bootstrap.macro_f1(cell))}
    return figures | {"matrix": matrix}


def editor_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    bootstrap = Bootstrap(predictions["id"], settings)
    systems = {}
    for system, rows in predictions.groupby("system", sort=False):
        given = rows[rows["edited"].notna()]
        pairs = zip(given["edited"], given["claim"], strict=True)
        bleu = [sentence_bleu(edited, [claim]).score / 100 for edited, claim in pairs]
        systems[system] = {
            "edits": len(given),
            "edited": figure(bootstrap.mean(rows, rows["edited"].notna())),
            "judged_true": figure(bootstrap.mean(rows, rows["judged"] == "true")),
            "bleu_to_claim": figure(bootstrap.mean(given, bleu)),
        }
    return {"claims": len(bootstrap.ids), "systems": systems}


def argument_figures(rounds: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """`rounds` holds every round of every argument, in order."""
    bootstrap = Bootstrap(rounds["id"], settings)
    first, last = rounds[rounds["round"] == 0], rounds[rounds["final"]]
    return {
        "claims": len(bootstrap.ids),
        "arguments": len(last),
        "aligned_at_first": figure(bootstrap.mean(first, first["aligned"])),
        "aligned_at_last": figure(bootstrap.mean(last, last["aligned"])),
        "dropped": figure(bootstrap.mean(last, last["dropped"])),
    }


def _classifier(predictions: pd.DataFrame, classes: tuple[str, ...], settings: EvaluationSettings) -> Figures:
    bootstrap = Bootstrap(predictions["id"], settings)
    ours = predictions[predictions["system"] == OURS]
    counts = ours.groupby(["gold", "predicted"]).size()
    return {
        "claims": len(ours),
        "unverified": int(ours["unverified"].sum()),
        "systems": _compare(predictions, bootstrap.macro_f1),
        "confusion": {gold: {guess: int(counts.get((gold, guess), 0)) for guess in classes} for gold in classes},
    }


def _compare(predictions: pd.DataFrame, macro_f1: Callable[[pd.DataFrame], Scores]) -> Figures:
    """Each system's macro-F1 and, for a control, our paired gain over it."""
    scores = {str(system): macro_f1(rows) for system, rows in predictions.groupby("system", sort=False)}
    return {
        system: {"macro_f1": figure(own)} | ({} if system == OURS else {"our_gain": figure(scores[OURS] - own)})
        for system, own in scores.items()
    }
