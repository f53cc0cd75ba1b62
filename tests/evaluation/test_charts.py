import pandas as pd
import pytest

from claimline.evaluation.charts import calibration_points, graph_layout, trends
from claimline.evaluation.headlines import Headline


def test_the_graph_leaves_out_an_edge_that_a_longer_path_implies():
    layout = graph_layout({"read": [], "other": [], "train": ["read"], "score": ["read", "train", "other"]})
    assert layout == {"stages": ["read", "other", "train", "score"], "edges": [(0, 2), (1, 3), (2, 3)]}


def test_a_calibration_point_is_a_bin_of_our_own_predictions():
    rows = pd.DataFrame(
        {
            "system": ["claimline"] * 3 + ["majority"],
            "corpus": "liar_plus",
            "gold": "true",
            "predicted": ["true", "false", "true", "true"],
            "probability_true": [0.62, 0.32, 1.0, 0.65],
            "probability_false": [0.38, 0.68, 0.0, 0.35],
        }
    )
    assert calibration_points(rows)["liar_plus"] == [
        {"confidence": pytest.approx(0.65), "right": 0.5, "claims": 2},
        {"confidence": 1.0, "right": 1.0, "claims": 1},
    ]


def test_a_trend_runs_from_the_oldest_version_that_has_the_figure():
    key = "detector_macro_f1_liar_plus"
    versions = [
        {"version": 3, "metrics": {key: 0.6}},
        {"version": 2, "metrics": {}},
        {"version": 1, "metrics": {key: 0.5}},
    ]
    (chart,) = trends([Headline(key, "detector", "macro-F1", 9, None, "0.541 tfidf")], versions)
    assert [(version["version"], value) for version, value in chart["points"]] == [(1, 0.5), (3, 0.6)]
    assert (chart["control"], chart["paper"]) == (0.541, 0.82)
