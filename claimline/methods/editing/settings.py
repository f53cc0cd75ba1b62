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


class CorrectionSettings(Settings):
    for_editor: int | None = Field(700, ge=0)
    """People's corrections that the editor learns from, of each corpus that has them; null for all."""
    for_ranker: int = Field(40, ge=5)
    """Others that the ranker learns from: this many of each corpus, and as many bundled lessons."""
    retune_after: int = Field(1, ge=1)
    """The editor takes your own corrections this many at a time, and is then tuned anew."""


class EditSettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Claims of each corpus that a run corrects and scores; null for all."""
    masker: Literal["learned", "paper"] = "learned"
    """`learned`: T5 finds what to change or add. `paper`: constituents that the evidence contradicts are masked."""
    beams: int = Field(6, ge=2)
    """The editor's candidates for a claim."""
    filter: Literal["supported", "paper"] = "supported"
    """`supported` offers only what is judged true when checked again. `paper` always offers one of the editor's."""
    tries: int = Field(3, ge=1)
    """supported: the most candidates that are checked again, in the ranker's order. Long evidence allows fewer."""


class JudgeSettings(Settings):
    controls: int | None = Field(None, ge=1)
    """Claims of each corpus on which the unedited claim and the copied evidence are judged; null for all."""
