"""The figures of reports/study/metrics.json, from the study's tables of rows alone."""

import pandas as pd

from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.figures import Figures
from claimline.evaluation.settings import EvaluationSettings
from claimline.methods.retrieval.recall import CUTS

_GAINS = {
    "refinement, encoder checker": ("encoder", "encoder-unrefined"),
    "refinement, seq2seq checker": ("seq2seq", "seq2seq-unrefined"),
    "arguments over plain evidence": ("encoder", "encoder-on-evidence"),
    "learned weights over the vote": ("encoder-weighed", "encoder"),
    "LLM over extractive arguments": ("pooled-llm", "pooled-extractive"),
}


def gain_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """Paired differences in out-of-domain macro-F1."""
    bootstrap = Bootstrap(predictions["id"], settings)
    outside = predictions[predictions["train_domain"] != predictions["test_domain"]]
    scores = {system: bootstrap.mean_over_cells(rows) for system, rows in outside.groupby("system")}
    return {name: figure(scores[first] - scores[second]) for name, (first, second) in _GAINS.items()}


def arguer_figures(validation: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """On validation claims, each rated by its own domain's checker."""
    bootstrap = Bootstrap(validation["id"], settings)
    systems = {system: figure(bootstrap.macro_f1(rows)) for system, rows in validation.groupby("system", sort=False)}
    return {"claims": len(bootstrap.ids), "macro_f1": systems}


def alignment_figures(arguments: pd.DataFrame, settings: EvaluationSettings) -> list[Figures]:
    """`supported` is the opinion of an NLI model that had no part in making the arguments."""
    bootstrap = Bootstrap(arguments["id"], settings)
    figures = []
    for (judge, refined), rows in arguments.groupby(["judge", "refined"], sort=False):
        aligned = rows[rows["aligned"]]
        figures.append(
            {
                "judge": judge,
                "refined": bool(refined),
                "arguments": len(rows),
                "refinements": round(float(rows["round"].mean()), 2),
                "aligned": figure(bootstrap.mean(rows, rows["aligned"])),
                "supported_of_aligned": figure(bootstrap.mean(aligned, aligned["supported"])),
                "supported_of_all": figure(bootstrap.mean(rows, rows["supported"])),
                "copied_of_aligned": figure(bootstrap.mean(aligned, aligned["copied"])),
            }
        )
    return figures


def recall_figures(rulings: pd.DataFrame, settings: EvaluationSettings) -> Figures | None:
    if rulings.empty:
        return None
    bootstrap = Bootstrap(rulings["id"], settings)
    scores = {
        system: {str(cut): bootstrap.mean(rows, rows[f"recall_at_{cut}"]) for cut in CUTS}
        for system, rows in rulings.groupby("system", sort=False)
    }
    systems = {
        system: {
            cut: {"recall": figure(score), "over_bm25": figure(score - scores["bm25"][cut])}
            for cut, score in cuts.items()
        }
        for system, cuts in scores.items()
    }
    return {"claims": len(bootstrap.ids), "systems": systems}
