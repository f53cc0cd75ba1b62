from pydantic import Field

from claimline.inference.settings import TuningSettings
from claimline.settings import Settings


class ShorteningSettings(Settings):
    sentences: int = Field(5, ge=2)
    """The most sentences that the detector reads: the two that NLI picks, then the most similar."""
    candidates: int = Field(8, ge=2)
    """NLI picks among this many of the most similar sentences."""


class DetectorSettings(TuningSettings):
    claims: int | None = Field(None, ge=3)
    """Claims to train on; null for all."""
    epochs: int = Field(2, ge=1)
    learning_rate: float = Field(3e-5, gt=0)
    frozen_layers: int = Field(2, ge=0)
    """Lower layers that are not tuned. The embeddings never are."""
    max_tokens: int = Field(192, ge=32, le=512)
