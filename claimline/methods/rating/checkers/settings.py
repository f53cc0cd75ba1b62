from typing import Literal

from pydantic import Field, PositiveFloat

from claimline.inference.settings import TuningSettings


class CheckerSettings(TuningSettings):
    epochs: int = Field(3, ge=1)
    learning_rate: float = Field(1e-5, gt=0)
    batch_size: int = Field(24, ge=1)
    kind: Literal["pooled", "encoder", "seq2seq"] = "pooled"
    """`encoder` and `seq2seq` are MAGIC's, and tune models.checker as set above. `pooled` is linear, and tunes none."""
    penalties: list[PositiveFloat] = Field([10, 20, 40, 80], min_length=1)
    """pooled: the ridge penalties among which validation chooses."""
    wording_layers: int = Field(0, ge=0)
    """pooled: read the claim through this many layers of models.checker, a causal language model; 0 for none."""
    combine: Literal["vote", "learned"] = "vote"
    """encoder: MAGIC's majority vote over a claim's arguments, or weights that are learned on validation."""
    max_tokens: int = Field(256, ge=32, le=512)
    """encoder: the most tokens read of an argument and its claim."""
    balanced: bool = True
    """encoder, seq2seq: weigh every rating alike in the loss."""
    lora_rank: int | None = Field(None, ge=1)
    """seq2seq: tune a LoRA adapter of this rank; null tunes every weight."""
