from pydantic import Field

from claimline.inference.models.classifier_settings import ClassifierSettings
from claimline.inference.settings import TuningSettings
from claimline.settings import Settings


class StudySettings(Settings):
    train: int | None = Field(None, ge=2)
    """Training claims taken from each domain; null for all. Every system gets the same ones."""
    validation: int | None = Field(None, ge=1)
    test: int | None = Field(None, ge=1)
    documents: int | None = Field(None, ge=1)
    """Documents read for a claim: the first that bear on it; null for all."""


class JudgeStudySettings(Settings):
    arguments: int | None = Field(None, ge=1)
    """Test claims' arguments on which the NLI judge and the LLM's own are compared; null for all."""


class EncoderStudySettings(TuningSettings):
    epochs: int = Field(3, ge=1)
    learning_rate: float = Field(1e-4, gt=0)
    batch_size: int = Field(8, ge=1)
    max_tokens: int = Field(128, ge=32, le=512)
    balanced: bool = True
    """Weigh every rating alike in the loss."""


class Seq2seqStudySettings(TuningSettings):
    epochs: int = Field(3, ge=1)
    learning_rate: float = Field(1e-3, gt=0)
    batch_size: int = Field(8, ge=1)
    balanced: bool = True
    """Weigh every rating alike in the loss."""
    lora_rank: int | None = Field(8, ge=1)
    """Tune a LoRA adapter of this rank; null tunes every weight."""


class ShorteningStudySettings(Settings):
    rulings: int | None = Field(None, ge=1)
    """PolitiHop rulings on which the rules of shortening are scored; null for all."""


class EditorStudySettings(Settings):
    claims: int | None = Field(None, ge=1)
    """Claims of each corpus that every editor corrects; null for all."""
    whole_corpus: bool = False
    """Also correct LIAR-PLUS's training and validation claims, as the paper's Table 4 does."""


class DetectorStudySettings(ClassifierSettings):
    learning_rate: float = Field(1e-4, gt=0)
    claims: int | None = Field(None, ge=3)
    """Claims that every system learns from; null for all."""
