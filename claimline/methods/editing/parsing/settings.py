from typing import Literal

from pydantic import Field

from claimline.inference.settings import TuningSettings

_PUBLISHED = "https://storage.googleapis.com/allennlp-public-models"


class TaggerSettings(TuningSettings):
    epochs: int = Field(3, ge=1)
    learning_rate: float = Field(4e-3, gt=0)
    batch_size: int = Field(32, ge=1)
    backend: Literal["builtin", "allennlp"] = "builtin"
    """`builtin` trains a small tagger on sources.ewt_propbank. `allennlp` takes the two archives below instead."""
    roles_archive: str = f"{_PUBLISHED}/structured-prediction-srl-bert.2020.12.15.tar.gz"
    """allennlp: a file or an address. DVC tracks it by its name, so give new weights a new one."""
    constituents_archive: str = f"{_PUBLISHED}/elmo-constituency-parser-2020.02.10.tar.gz"
    timeout: float = Field(600, gt=0)
    """allennlp: seconds that its worker may take to start, or to answer for one batch."""
