"""How new claims differ from those that the champion learned from. It informs, and decides nothing."""

from collections.abc import Sequence

import pandas as pd
from pydantic import BaseModel
from scipy import stats

_SIGNIFICANCE = 0.01
_SMALLEST_SHIFT = 0.1
_NO_TOPIC = "none"


class Shift(BaseModel):
    measure: str
    known: str
    new: str
    size: float
    """From 0 to 1: the share of claims that would have to change for the two to look alike."""
    drifted: bool


def claim_shifts(known: pd.DataFrame, new: pd.DataFrame) -> list[Shift]:
    """Both tables hold `claim`, `topics` and `rating`."""
    lengths = [rows["claim"].str.split().map(len) for rows in (known, new)]
    test = stats.ks_2samp(*lengths, method="asymp")
    topics = [rows["topics"].map(lambda listed: next(iter(listed), _NO_TOPIC)) for rows in (known, new)]
    return [
        _shares("topics", *topics),
        _shares("ratings", known["rating"], new["rating"]),
        _shift("length", [f"median {words.median():g} words" for words in lengths], test.statistic, test.pvalue),
    ]


def score_shift(known: Sequence[float], new: Sequence[float]) -> Shift:
    """Whether each verdict of the champion was right, on validation claims and on the new ones."""
    counts = [(round(sum(scores)), len(scores) - round(sum(scores))) for scores in (known, new)]
    before, now = (sum(scores) / len(scores) for scores in (known, new))
    said = [f"{share:.0%} of {len(scores):,} right" for share, scores in ((before, known), (now, new))]
    return _shift("the champion's verdicts", said, abs(before - now), stats.fisher_exact(counts).pvalue)


def _shares(measure: str, known: pd.Series, new: pd.Series) -> Shift:
    """Shown by the value whose share moved most."""
    counts = pd.concat([known.value_counts(), new.value_counts()], axis=1, keys=["known", "new"]).fillna(0).sort_index()
    shares = counts / counts.sum()
    moved = (shares["new"] - shares["known"]).abs()
    said = [f"{shares.loc[moved.idxmax(), side]:.0%} {moved.idxmax()}" for side in shares]
    return _shift(measure, said, moved.sum() / 2, stats.chi2_contingency(counts).pvalue)


def _shift(measure: str, said: Sequence[str], size: float, chance: float) -> Shift:
    drifted = bool(size >= _SMALLEST_SHIFT and chance < _SIGNIFICANCE)
    return Shift(measure=measure, known=said[0], new=said[1], size=round(size, 3), drifted=drifted)
