"""Choose between the CPU and a GPU that PyTorch can really use."""

import warnings
from functools import cache

import torch

from claimline.errors import InputError
from claimline.system.devices import DEVICE_VARIABLE, wanted_device

_GPUS = {"cuda": torch.cuda, "mps": torch.backends.mps}


def choose_device(asked: str) -> str:
    wanted = wanted_device(asked)
    if wanted == "cpu":
        return wanted
    present = [name for name, backend in _GPUS.items() if wanted in ("auto", name) and backend.is_available()]
    if wanted == "auto" and not present:
        return "cpu"
    if present and not _fault_of(present[0]):
        return present[0]
    cause = f"cannot use the GPU ({_fault_of(present[0])})" if present else "finds no GPU of that kind"
    where = f"with --device, {DEVICE_VARIABLE} or runtime.device in params.yaml"
    if wanted != "auto":
        raise InputError(
            f"The device is {wanted}, but PyTorch {torch.__version__} {cause}. Choose auto or cpu {where}."
        )
    warnings.warn(
        f"PyTorch {torch.__version__} {cause}, so the CPU is used. "
        f"Install a build that suits the GPU, or choose cpu {where}.",
        stacklevel=1,
    )
    return "cpu"


@cache
def _fault_of(device: str) -> str | None:
    """`is_available` also holds for a card that this build has no kernels for, and for a virtual Mac's dummy GPU."""
    try:
        _compute_on(device)
    except RuntimeError as error:
        return str(error).strip().partition("\n")[0][:160] or type(error).__name__
    return None


def _compute_on(device: str) -> None:
    square = torch.ones(8, 8, device=device)
    # A kernel's failure shows only once its result is read.
    (square @ square).sum().item()
