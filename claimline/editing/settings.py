from pydantic import Field

from claimline.inference.settings import TuningSettings
from claimline.settings import Settings


class RoleSettings(Settings):
    pairs: int | None = Field(None, ge=1)
    """Training pairs taken from each file; null for all. A tenth as many validate."""


class EditorSettings(TuningSettings):
    epochs: int = Field(1, ge=1)
    learning_rate: float = Field(3e-4, gt=0)


class EditSettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Half-true and false test claims that a run corrects and scores; null for all."""
    masks: int = Field(4, ge=1)
    """Parts of a claim that are masked, one at a time."""
    beams: int = Field(5, ge=1)
    """Candidates for each masked part."""
