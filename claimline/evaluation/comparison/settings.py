from pydantic import Field

from claimline.settings import Settings


class HoldOutSettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Rated validation claims on which versions' verdicts are compared; null for all."""
    evidence: int | None = Field(100, ge=4)
    """Validation claims of each corpus of real evidence, shared evenly among its labels; null for all."""
    ratings: int | None = Field(None, ge=1)
    """Validation claims on which the checkers are compared, which takes no reading; null for all."""
    corrections: int = Field(16, ge=1)
    """Half-true and false validation claims that each version corrects."""
    references: int | None = Field(32, ge=1)
    """Bundled claims with a reference correction that each version corrects; null for all."""
    probes: int | None = Field(None, ge=1)
    """Bundled claims that are each tried with evidence that confirms, qualifies and refutes; null for all 80."""


class PromotionSettings(Settings):
    margin: float = Field(0.02, ge=0, le=1)
    """How far a new version may fall below the champion on any measure, each of which runs from 0 to 1."""
    confidence_margin: float = Field(0.05, ge=0, le=1)
    """The same for the probability given to the right verdict, which moves with each calibration."""
    chance: float = Field(2.5, ge=0)
    """The margin widens to this many standard errors of the paired difference, where that is more; 0 for never."""
    least_agreement: float = Field(0.5, ge=0, le=1)
    """A new file is quarantined if its ratings agree with the champion's verdicts no better than chance, and clearly
    less than this share of how well the behaviour tests do; 0 for never."""
    frozen_from: int | None = Field(None, ge=1)
    """The version whose validation claims are the frozen set; null for the first champion."""
