"""Figures with percentile intervals. Every system is scored on the same resamples, so differences are paired."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from claimline.evaluation.settings import EvaluationSettings

Scores = NDArray[np.float64]
"""A score on the claims as they are, then on each resample. NaN where a resample holds none of the rows."""


class Figure(TypedDict):
    value: float
    low: float
    high: float


class Bootstrap:
    """Resamples claims, not rows: a claim that stands in several cells of a table is drawn for all or for none."""

    def __init__(self, ids: Iterable[str], settings: EvaluationSettings) -> None:
        self.ids = pd.Index(sorted(set(ids)))
        self.counts = _resamples(len(self.ids), settings.seed, settings.resamples)

    def mean(self, rows: pd.DataFrame, values: Iterable[float]) -> Scores:
        claims = self.ids.get_indexer(pd.Index(rows["id"]))
        sums, sizes = (np.bincount(claims, weights, len(self.ids)) for weights in (np.fromiter(values, float), None))
        return _ratio(self.counts @ sums, self.counts @ sizes)

    def ratio(self, rows: pd.DataFrame, above: Iterable[float], below: Iterable[float]) -> Scores:
        return _ratio(self.mean(rows, above), self.mean(rows, below))

    def macro_f1(self, rows: pd.DataFrame, labels: Iterable[str] = ()) -> Scores:
        """By default over the classes that are gold or predicted at least once, as in scikit-learn."""
        classes = np.array(sorted(set(labels) or {*rows["gold"], *rows["predicted"]}), dtype=object)
        gold, predicted = (rows[column].to_numpy(object)[:, None] == classes for column in ("gold", "predicted"))
        counts = self._counts(rows)
        support = counts @ gold + counts @ predicted
        f1 = _ratio(2 * counts @ (gold & predicted), support)
        return _ratio(np.nansum(f1, axis=1), (support > 0).sum(axis=1))

    def by_cell(self, rows: pd.DataFrame) -> dict[Any, Scores]:
        """Macro-F1 by training domain and test domain."""
        return {place: self.macro_f1(cell) for place, cell in rows.groupby(["train_domain", "test_domain"])}

    def mean_over_cells(self, rows: pd.DataFrame) -> Scores:
        return mean_of(self.by_cell(rows).values())

    def _counts(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        return self.counts[:, self.ids.get_indexer(pd.Index(rows["id"]))]


@lru_cache(maxsize=2)
def _resamples(count: int, seed: int, resamples: int) -> NDArray[np.float64]:
    """How often each claim stands in each resample. The first is the claims as they are."""
    drawn = np.random.default_rng(seed).multinomial(count, [1 / count] * count, resamples)
    counts = np.vstack([np.ones(count), drawn])
    counts.flags.writeable = False
    return counts


def mean_of(cells: Iterable[Scores]) -> Scores:
    stacked = np.array(list(cells))
    return _ratio(np.nansum(stacked, axis=0), np.isfinite(stacked).sum(axis=0))


def figure(scores: Scores) -> Figure | None:
    """None when there was nothing to score."""
    if np.isnan(scores[0]):
        return None
    low, high = np.nanquantile(scores[1:], [0.025, 0.975])
    return Figure(value=round(float(scores[0]), 4), low=round(float(low), 4), high=round(float(high), 4))


def _ratio(above: NDArray[np.float64], below: NDArray[np.number]) -> Scores:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
