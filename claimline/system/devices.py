"""The names of the devices, apart from PyTorch, so that a wrong one is refused at once."""

import os
from typing import Literal, cast, get_args

from claimline.errors import InputError

Device = Literal["auto", "cpu", "cuda", "mps"]
DEVICES = get_args(Device)
DEVICE_VARIABLE = "CLAIMLINE_DEVICE"


def wanted_device(asked: str) -> Device:
    """`auto` leaves the choice to the environment variable, if that is set."""
    wanted = (os.environ.get(DEVICE_VARIABLE) or asked) if asked == "auto" else asked
    if wanted not in DEVICES:
        name = DEVICE_VARIABLE if asked == "auto" else "The device"
        raise InputError(f"{name} is {wanted!r}, and must be one of {', '.join(DEVICES)}.")
    return cast(Device, wanted)
