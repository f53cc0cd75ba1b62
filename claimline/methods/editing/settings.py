from typing import Literal

from pydantic import Field

from claimline.inference.settings import TuningSettings
from claimline.settings import Settings


class RoleSettings(Settings):
    pairs: int | None = Field(None, ge=1)
    """Training pairs taken from each file; null for all. A tenth as many validate, and as many again test."""


class EditorSettings(TuningSettings):
    epochs: int = Field(1, ge=1)
    learning_rate: float = Field(7e-4, gt=0)
    dropout: bool = False
    lessons: int | None = Field(200, ge=0)
    """Bundled, model-written corrections that it learns from too; null for all. The `learned` masker needs some."""


class EditSettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Claims of each corpus that a run corrects and scores; null for all."""
    masker: Literal["learned", "paper"] = "learned"
    """`learned`: T5 finds what to change or add. `paper`: constituents that the evidence contradicts are masked."""
    beams: int = Field(12, ge=2)
    """Candidates for a claim."""
    filter: Literal["supported", "paper"] = "supported"
    """`supported` offers only what the evidence bears out. `paper` prefers what is judged true, supported or not."""
    grounded_from: float = Field(0.8, ge=0, le=1)
    """supported: the share of a correction's content words that the evidence must hold, where the models are unsure."""


class JudgeSettings(Settings):
    controls: int | None = Field(None, ge=1)
    """Claims of each corpus on which the unedited claim and the copied evidence are judged; null for all."""
