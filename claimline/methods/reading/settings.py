from pydantic import Field

from claimline.settings import Settings


class PassageSettings(Settings):
    words: int = Field(170, ge=20, le=300)
    """The most words that the reader takes in at once from several documents."""
    words_of_one: int = Field(280, ge=20, le=300)
    """The same where only one document bears on the claim. It reads as one text, so more of it helps."""
    alone: int = Field(3, ge=1)
    """The most passages that it also reads one by one, each from another document where there are several."""


class ReadingSettings(Settings):
    claims: int | None = Field(5, ge=1)
    """Training claims read for each label of each corpus; null for all. Incoming claims are all read."""
    lessons: int = Field(60, ge=20)
    """Bundled, model-written lessons that are read too. About 230 are kept from the detector for this."""


class VerdictSettings(Settings):
    sure_accuracy: float = Field(0.88, gt=0, le=1)
    """Sets a threshold: the accuracy, on claims left out of training, of verdicts that do not get `needs_review`."""
    second_readings: int = Field(150, ge=10)
    """Unsure training claims on which it learns how far to trust models.second_reader, if one is named."""


class ScoringSettings(Settings):
    claims: int | None = Field(45, ge=10)
    """Test claims of each corpus that get a verdict; null for all. Most probes take a third as many."""
