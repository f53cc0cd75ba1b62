"""Whether a file's ratings have anything to do with its claims, by the verdicts of a version that never met them.

A test that finds no agreement may only lack claims. So a file is bad only if its agreement is also shown to be low.
"""

from collections.abc import Iterable
from math import sqrt

import numpy as np
import pandas as pd
from pydantic import BaseModel

_SCALE = {"true": 1.0, "half-true": 0.0, "false": -1.0}
_ERRORS = 2.33
"""One-sided, at 1%."""
_FEWEST = 25
"""With fewer claims, the permutations are too far from a normal curve."""


class Agreement(BaseModel):
    claims: int
    value: float
    """0 is the mean over all permutations of the ratings, and 1 the most that any of them reaches."""
    error: float
    """The standard deviation over those permutations."""

    @property
    def beats_chance(self) -> bool:
        return self.value > _ERRORS * self.error


class Screening(BaseModel):
    file: str
    agreement: Agreement | None
    least: float | None
    """What a sound file reaches. Both are None where there is nothing to tell by."""

    @property
    def is_low(self) -> bool:
        """Shown to be below a sound file's. The file may be wrong in part, or only hard."""
        if self.agreement is None or self.least is None:
            return False
        return self.agreement.value + _ERRORS * self.agreement.error < self.least

    @property
    def is_bad(self) -> bool:
        return self.is_low and self.agreement is not None and not self.agreement.beats_chance

    def __str__(self) -> str:
        assert self.agreement
        how = "no better than chance" if self.is_bad else "far less than they should"
        return (
            f"the ratings of {self.file} agree with the champion's verdicts {how} ({self.agreement.value:.2f} on "
            f"{self.agreement.claims:,} claims, where a sound file has {self.least:.2f} or more)"
        )


def agreement(verdicts: Iterable[str], golds: Iterable[str]) -> Agreement | None:
    """An unverified claim says nothing of its rating. None with too few others, or if either side never varies."""
    pairs = [(_SCALE[said], _SCALE[gold]) for said, gold in zip(verdicts, golds, strict=True) if said in _SCALE]
    if len(pairs) < _FEWEST:
        return None
    said, gold = (np.array(pairs) - np.mean(pairs, axis=0)).T
    if not (said.any() and gold.any()):
        return None
    most, spread = np.sort(said) @ np.sort(gold), sqrt((said @ said) * (gold @ gold) / (len(pairs) - 1))
    return Agreement(claims=len(pairs), value=round(said @ gold / most, 4), error=round(spread / most, 4))


def screened(file: str, answers: pd.DataFrame, probes: pd.DataFrame, share: float) -> Screening:
    """Both tables hold what one version `said`, and the `gold` verdict. One that fails the probes can judge no file."""
    known = agreement(probes["said"], probes["gold"])
    if known is None or not known.beats_chance:
        return Screening(file=file, agreement=None, least=None)
    return Screening(
        file=file, agreement=agreement(answers["said"], answers["gold"]), least=round(share * known.value, 4)
    )
