from pydantic import Field

from claimline.settings import Settings


class SpotterSettings(Settings):
    sentences: int | None = Field(None, ge=50)
    """How many training sentences it learns from. null takes all."""
