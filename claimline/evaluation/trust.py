"""How far the detector's verdicts can be trusted: its calibration, its abstentions, and its probes."""

import numpy as np
import pandas as pd

from claimline.evaluation.bootstrap import Bootstrap, Scores, figure
from claimline.evaluation.figures import Figures
from claimline.evaluation.settings import EvaluationSettings
from claimline.labels import UNVERIFIED, VERDICTS

_BINS = 10


def calibration_error(bootstrap: Bootstrap, rows: pd.DataFrame) -> Scores:
    """The gap between confidence and accuracy in ten bins of equal width, weighed by their claims."""
    confidence = rows.filter(like="probability_").max(axis=1)
    gap, bins = (rows["gold"] == rows["predicted"]) - confidence, np.minimum(confidence * _BINS // 1, _BINS - 1)
    return np.sum([np.abs(bootstrap.mean(rows, gap * (bins == number))) for number in range(_BINS)], axis=0)


def trust_figures(ours: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """Of the registered detector on one corpus."""
    bootstrap = Bootstrap(ours["id"], settings)
    sure, evidenced = ours[~ours["needs_review"]], ours[ours["has_evidence"]]
    return {
        "calibration_error": figure(calibration_error(bootstrap, ours)),
        "without_review": figure(bootstrap.mean(ours, ~ours["needs_review"])),
        "right_without_review": figure(bootstrap.mean(sure, sure["gold"] == sure["predicted"])),
        "unverified_with_evidence": figure(bootstrap.mean(evidenced, evidenced["unverified"])),
    }


def probe_figures(probes: pd.DataFrame, settings: EvaluationSettings) -> Figures:
    """An unverified probe is wrong, unless that is what it expects or it expects only `not true`."""
    figures = {}
    for name, rows in probes.groupby("probe", sort=False):
        bootstrap = Bootstrap(rows["id"], settings)
        right = (rows["verdict"] == rows["expected"]) | ((rows["expected"] == "not true") & (rows["verdict"] != "true"))
        parts = {str(name): rows}
        if name == "behaviour":
            parts |= {
                f"behaviour_{verdict.replace('-', '_')}": rows[rows["expected"] == verdict] for verdict in VERDICTS
            }
        for key, part_rows in parts.items():
            figures[key] = {
                "pairs": len(part_rows),
                "unverified": int((part_rows["verdict"] == UNVERIFIED).sum()),
                "right": figure(bootstrap.mean(part_rows, right[part_rows.index])),
            }
    return figures
