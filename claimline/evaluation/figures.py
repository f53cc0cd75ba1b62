"""The figures of reports/metrics.json, from the prediction tables alone."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.evaluation.bootstrap import Bootstrap, Figure, Scores, figure
from claimline.evaluation.controls import OURS
from claimline.evaluation.settings import EvaluationSettings
from claimline.labels import RATINGS, SOURCE_RATINGS, VERDICTS
from claimline.methods.editing.parsing.scoring import MEASURES

Figures = dict[str, Any]


def detector_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    corpora = sorted(set(predictions["corpus"]))
    return {name: _classifier(predictions[predictions["corpus"] == name], VERDICTS, settings) for name in corpora}


def checker_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    served = predictions["train_domain"] == ALL_DOMAINS
    whole = {"all_domains": _classifier(predictions[served], RATINGS, settings)}
    return whole | cross_domain_figures(predictions[~served], settings)


def cross_domain_figures(cells: pd.DataFrame, settings: EvaluationSettings, *, gains: bool = True) -> Figures:
    """MAGIC's tables, for every system: means over the cells, the matrix, and the share of each rating got right."""
    bootstrap = Bootstrap(cells["id"], settings)
    inside = cells["train_domain"] == cells["test_domain"]

    def right(rows: pd.DataFrame) -> Figure | None:
        return figure(bootstrap.mean(rows, rows["gold"] == rows["predicted"]))

    parts = {"all_cells": inside | ~inside, "in_domain": inside, "out_of_domain": ~inside}
    figures: Figures = {
        name: {
            "claims": cells.loc[part, "id"].nunique(),
            "systems": _compare(cells[part], bootstrap.mean_over_cells, gains=gains),
        }
        for name, part in (parts | {"strictly_out_of_domain": ~cells["in_train_domain"]}).items()
    }
    figures |= {"matrix": {}, "by_rating": {}}
    for system, rows in cells.groupby("system", sort=False):
        scores, sizes = bootstrap.by_cell(rows), rows.groupby(["train_domain", "test_domain"]).size()
        figures["all_cells"]["systems"][system]["deviation"] = round(float(np.std([s[0] for s in scores.values()])), 4)
        matrix = figures["matrix"].setdefault(system, {})
        for (train, test), cell_scores in scores.items():
            matrix.setdefault(train, {})[test] = {"claims": int(sizes[train, test]), "macro_f1": figure(cell_scores)}
        figures["by_rating"][system] = {
            rating: {
                "claims": (rated := rows[rows["source_rating"] == rating])["id"].nunique(),
                "in_domain": right(rated[inside[rated.index]]),
                "out_of_domain": right(rated[~inside[rated.index]]),
            }
            for rating in reversed(SOURCE_RATINGS)
        }
    return figures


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


def topic_figures(claims: pd.DataFrame, guesses: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    right = figure(Bootstrap(guesses["id"], settings).mean(guesses, guesses["right"]))
    return {
        "from": claims["topics_from"].value_counts().to_dict(),
        "classifier": {"validation_claims": len(guesses), "likeliest_is_right": right},
    }


def tagger_figures(scores: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """F1 on the treebank's test split. For parts of speech, that is their accuracy."""
    rows = scores[scores["split"] == "test"]
    bootstrap = Bootstrap(rows["id"], settings)
    figures = {name: figure(bootstrap.ratio(rows, rows[f"{name}_shared"], rows[f"{name}_all"])) for name in MEASURES}
    about = {"backend": rows["backend"].iloc[0], "stand_in": bool(rows["stand_in"].iloc[0]), "sentences": len(rows)}
    return about | figures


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


def _compare(predictions: pd.DataFrame, macro_f1: Callable[[pd.DataFrame], Scores], *, gains: bool = True) -> Figures:
    """Each system's macro-F1 and, for a control, our paired gain over it."""
    scores = {str(system): macro_f1(rows) for system, rows in predictions.groupby("system", sort=False)}
    return {
        system: {"macro_f1": figure(score)}
        | ({"our_gain": figure(scores[OURS] - score)} if gains and system != OURS else {})
        for system, score in scores.items()
    }
