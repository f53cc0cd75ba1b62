from typing import Literal

from pydantic import Field

from claimline.settings import Settings
from claimline.system.devices import Device


class RuntimeSettings(Settings):
    device: Device = "auto"
    precision: Literal["auto", "float32"] = "auto"
    """`auto` tunes in bfloat16 or int16 where that is faster. Test splits are always computed as `check` does."""


class TuningSettings(Settings):
    epochs: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    batch_size: int = Field(16, ge=1)
    seed: int = Field(0, ge=0, lt=2**31)
