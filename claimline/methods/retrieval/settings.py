from typing import Literal

from pydantic import Field

from claimline.inference.settings import TuningSettings
from claimline.settings import Settings


class RetrieverSettings(TuningSettings):
    epochs: int = Field(8, ge=1)
    learning_rate: float = Field(3e-4, gt=0)
    batch_size: int = Field(64, ge=1)
    tunes: Literal["projection", "towers"] = "projection"
    """`towers` tunes models.claim_tower and models.sentence_tower. `projection` learns a layer on models.encoder."""
    claims: int | None = Field(None, ge=2)
    """Review articles to train on; null for all. A third as many validate."""
    sentences: int = Field(6, ge=1)
    """Sentences taken from each review article, evenly spread."""
    false_match_rate: float = Field(0.1, gt=0, lt=1)
    """Sets the threshold: the share of validation claims that another claim's review may seem to bear on."""


class RetrievalSettings(Settings):
    documents: int = Field(10, ge=1)
    """The most documents read for a claim: those with the most similar sentences."""
    sentences: int = Field(12, ge=1)
    """The most sentences kept from one document."""
