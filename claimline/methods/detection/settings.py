from typing import Literal

from pydantic import Field

from claimline.inference.models.classifier_settings import ClassifierSettings
from claimline.settings import Settings


class NliSettings(ClassifierSettings):
    epochs: int = Field(3, ge=1)
    learning_rate: float = Field(2e-5, gt=0)
    batch_size: int = Field(32, ge=1)
    frozen_layers: int | None = Field(None, ge=0)
    """The embeddings and this many lower layers are not tuned; null tunes every weight."""
    dropout: bool = True
    pairs: int = Field(0, ge=0)
    """Tune models.nli on this many pairs of sources.nli, and use the result in its place; 0 uses it as it is."""
    held_out: int = Field(5000, ge=1)
    """Pairs to validate on, and as many to test on; at most a tenth of the files each."""


class ShorteningSettings(Settings):
    rule: Literal["context", "paper"] = "context"
    """`paper` keeps the two sentences that NLI is surest of. `context` keeps what bears most on the claim."""
    words: int = Field(130, ge=20)
    """context: the most words that the detector reads. Shorter evidence stays whole."""
    candidates: int = Field(8, ge=2)
    """context: NLI looks for the surest support and refutation among this many of the most similar sentences."""


class DetectorSettings(ClassifierSettings):
    kind: Literal["blended"] = "blended"
    """`blended` tunes models.detector, and blends it with a linear model of the words."""
    learning_rate: float = Field(1e-4, gt=0)
    frozen_layers: int | None = Field(3, ge=0)
    """The embeddings and this many lower layers are not tuned; null tunes every weight."""
    pull_back: float = Field(0.15, ge=0, lt=1)
    """After tuning, the weights move this share of the way back, which restores some of what the NLI model knew."""
    claims: int | None = Field(None, ge=3)
    """Claims that the network is tuned on; null for all."""
    retune_after: int = Field(1, ge=1)
    """The network takes incoming claims this many at a time, and is then tuned anew. The rest learns each at once."""
    lessons: int | None = Field(40, ge=0)
    """Bundled, model-written lessons in plain evidence that it is tuned on too; null for all."""
    unverified_share: float = Field(0.07, ge=0, lt=1)
    """Sets a threshold: the share of validation claims whose own evidence may seem not to bear on them."""
