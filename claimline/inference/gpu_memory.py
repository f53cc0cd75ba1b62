"""Recover when a batch does not fit in a GPU's memory."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from claimline.errors import ClaimlineError

Item = TypeVar("Item")
Result = TypeVar("Result")

_APPLE_IS_FULL = ("MPS backend out of memory", "Invalid buffer size")


class Portions:
    """Work is tried again in portions of half the size, and later batches of as many rows start from that size."""

    def __init__(self) -> None:
        self._largest: int | None = None

    def fitted(self, work: Callable[[list[list[Item]]], Result], batch: Sequence[Item]) -> Result:
        while True:
            size = min(self._largest or len(batch), len(batch))
            try:
                return work([list(batch[start : start + size]) for start in range(0, len(batch), size)])
            except RuntimeError as error:
                if not isinstance(error, torch.OutOfMemoryError) and not str(error).startswith(_APPLE_IS_FULL):
                    raise
            # Outside the `except`, since the error's traceback holds on to the tensors.
            if size == 1:
                raise ClaimlineError(
                    "The GPU has no room for one row. Free its memory, name a smaller model, "
                    "or choose cpu with --device, or as runtime.device in params.yaml."
                )
            self._largest = (size + 1) // 2
            torch.cuda.empty_cache()

    def computed(self, compute: Callable[[list[Item]], Sequence[Result]], batch: Sequence[Item]) -> list[Result]:
        with torch.inference_mode():
            return self.fitted(lambda portions: [output for portion in portions for output in compute(portion)], batch)
