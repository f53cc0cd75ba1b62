"""From the states of a text's tokens to one vector, in the way that the checkpoint was trained for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from torch import Tensor

from claimline.errors import InputError
from claimline.inference.models.files import STEPS, pooling_files, sentence_steps
from claimline.text.files import read_json

Pooling = Callable[[Tensor], Tensor]

# Every vector is given unit length afterwards, so a sum serves for a mean.
_POOLINGS: dict[str, Pooling] = {
    "mean": lambda states: states.sum(0),
    "mean_sqrt_len_tokens": lambda states: states.sum(0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.amax(0),
}
# Older checkpoints have a flag for each mode.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


def pooling_of(folder: Path) -> Pooling:
    """The mean for a plain Transformers model, which says nothing of pooling."""
    remedy = "Name another sentence encoder under models in params.yaml."
    if others := [kind for kind, _ in sentence_steps(folder) if kind not in ("Transformer", "Pooling", "Normalize")]:
        raise InputError(f"The model in {folder} has a {others[0]} layer, which Claimline does not run. {remedy}")
    modes = [mode for name in pooling_files(folder) for mode in _modes(folder / name)] or ["mean"]
    if len(modes) > 1 or modes[0] not in _POOLINGS:
        raise InputError(
            f"The model in {folder} pools by {' and '.join(modes)}, expected one of {', '.join(_POOLINGS)}. {remedy}"
        )
    return _POOLINGS[modes[0]]


def _modes(file: Path) -> list[str]:
    if not file.is_file():
        raise InputError(
            f"{file} is missing, and says how the model pools. Add it, or delete {STEPS} to take the mean."
        )
    config = read_json(file, dict[str, Any])
    modes = config.get("pooling_mode") or [mode for flag, mode in _FLAGS.items() if config.get(flag)]
    return [modes] if isinstance(modes, str) else modes
