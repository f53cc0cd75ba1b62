"""The places of what the report draws. Its template turns them into SVG."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from claimline.evaluation.controls import OURS
from claimline.evaluation.headlines import Headline
from claimline.evaluation.papers import HEADLINES

_BINS = 10


def graph_layout(parents: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """A stage a row, so that no edge passes behind one. Edges that a longer path implies are left out."""
    rows = {name: row for row, name in enumerate(parents)}
    graph = nx.transitive_reduction(
        nx.DiGraph([(parent, name) for name, stage_parents in parents.items() for parent in stage_parents])
    )
    return {"stages": list(parents), "edges": sorted((rows[parent], rows[child]) for parent, child in graph.edges)}


def calibration_points(predictions: pd.DataFrame) -> dict[str, list[dict[str, float]]]:
    """By corpus: the mean confidence, the share right and the claims of each bin that the calibration error uses."""
    rows = predictions[predictions["system"] == OURS]
    rows = rows.assign(confidence=rows.filter(like="probability_").max(axis=1), right=rows["gold"] == rows["predicted"])
    bins = rows.groupby(["corpus", np.minimum(rows["confidence"] * _BINS // 1, _BINS - 1).rename("bin")])
    points = bins.agg(confidence=("confidence", "mean"), right=("right", "mean"), claims=("right", "size"))
    return {str(corpus): corpus_points.to_dict("records") for corpus, corpus_points in points.groupby("corpus")}


def trends(lines: Sequence[Headline], versions: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """For each headline figure, its value in each version, the oldest first."""
    charts = []
    for line in lines:
        points = [
            (version, version["metrics"][line.key]) for version in reversed(versions) if line.key in version["metrics"]
        ]
        if points:
            control = float(line.control.split()[0]) if line.control else None
            top = 100 if line.key.endswith("sari") else 1
            charts.append(
                {"line": line, "points": points, "top": top, "control": control, "paper": HEADLINES.get(line.key)}
            )
    return charts
