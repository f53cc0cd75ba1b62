"""The figures behind the half-truth paper's Tables 2 and 3."""

import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.figures import Figures
from claimline.evaluation.settings import EvaluationSettings
from claimline.labels import VERDICTS

_GAINS = {
    "the paper's shortening over the whole text": ("transformer-shortened", "transformer-whole"),
    "the context rule over the paper's": ("transformer-context", "transformer-shortened"),
    "the context rule over the whole text": ("transformer-context", "transformer-whole"),
    "the right claim over a shuffled one": ("transformer-whole", "shuffled-claims"),
    "the repaired files over the published": ("transformer-whole", "transformer-published"),
}


def detection_figures(predictions: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    bootstrap, systems = Bootstrap(predictions["id"], settings), {}
    by_system = dict(iter(predictions.groupby("system", sort=False)))
    for system, rows in by_system.items():
        judged = rows["gold"], rows["predicted"]
        precision, recall, *_ = precision_recall_fscore_support(*judged, average="macro", zero_division=0)
        counts = confusion_matrix(*judged, labels=VERDICTS).tolist()
        systems[system] = {
            "claims": len(rows),
            "macro_f1": figure(bootstrap.macro_f1(rows)),
            "precision": round(precision, 4),
            "recall": round(recall, 4),
            "confusion": {
                gold: dict(zip(VERDICTS, row, strict=True)) for gold, row in zip(VERDICTS, counts, strict=True)
            },
        }
    gains = {}
    for name, (first, second) in _GAINS.items():
        shared = by_system[first][by_system[first]["id"].isin(by_system[second]["id"])]
        gains[name] = figure(bootstrap.macro_f1(shared) - bootstrap.macro_f1(by_system[second]))
    return {"systems": systems, "gains": gains}


def shortening_figures(rulings: pd.DataFrame, settings: EvaluationSettings) -> Figures | None:
    if rulings.empty:
        return None
    bootstrap = Bootstrap(rulings["id"], settings)
    rules = {
        rule: {
            "sentences": round(float(rows["sentences"].mean()), 1),
            **{name: figure(bootstrap.mean(rows, rows[name])) for name in ("precision", "chance", "recall")},
        }
        for rule, rows in rulings.groupby("rule", sort=False)
    }
    return {"claims": len(bootstrap.ids), "rules": rules}
