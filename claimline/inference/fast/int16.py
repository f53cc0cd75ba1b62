"""Products in 16-bit integers: about as exact as half precision, and up to twice as fast as float32.

Every row of inputs and of weights is scaled to one length. No sum can then overflow, and nothing needs calibrating.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from claimline.inference.fast.compiling import Array, compiled
from claimline.inference.fast.integers import Product, suits_integers
from claimline.inference.fast.linear import Linear, in_bfloat, side_by_side

LENGTH = 32_000


def in_16_bits(name: str, layers: Sequence[Any]) -> Linear:
    """bfloat16 where the processor has AMX, and otherwise int16."""
    return (in_int16 if suits_integers(layers[0].weight) else in_bfloat)(name, layers)


def in_int16(_: str, layers: Sequence[Any]) -> Linear:
    return rounded_weights(*side_by_side(layers))


@torch.no_grad()
def rounded_weights(weight: Tensor, bias: Tensor | None = None) -> Linear:
    whole, scales = torch.empty(weight.shape, dtype=torch.int16), torch.empty(len(weight), dtype=torch.float32)
    write_integers(weight.detach().contiguous().numpy(), whole.numpy(), scales.numpy())
    return Product(whole, scales, torch.zeros_like(scales) if bias is None else bias, write_integers)


@compiled
def write_integers(rows: Array, whole: Array, steps: Array) -> None:
    for row in range(len(rows)):
        squares = np.float32(1e-24)
        for at in range(rows.shape[1]):
            squares += rows[row, at] * rows[row, at]
        steps[row] = np.sqrt(squares) / LENGTH
        factor = np.float32(1) / steps[row]
        for at in range(rows.shape[1]):
            whole[row, at] = np.int32(np.rint(rows[row, at] * factor))
