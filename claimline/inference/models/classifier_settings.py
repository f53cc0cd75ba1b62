from pydantic import Field

from claimline.inference.settings import TuningSettings


class ClassifierSettings(TuningSettings):
    epochs: int = Field(1, ge=1)
    learning_rate: float = Field(5e-5, gt=0)
    frozen_layers: int | None = Field(0, ge=0)
    """The embeddings and this many lower layers are not tuned; null tunes every weight."""
    dropout: bool = False
    """One epoch cannot overfit, and on a CPU dropout takes a quarter of the time."""
    max_tokens: int = Field(256, ge=32, le=512)
