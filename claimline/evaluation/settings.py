from pydantic import Field

from claimline.settings import Settings


class EvaluationSettings(Settings):
    resamples: int = Field(1000, ge=100, le=20_000)
    """Bootstrap resamples behind each 95% interval."""
    seed: int = Field(0, ge=0)
