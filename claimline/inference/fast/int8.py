"""Products in 8-bit integers, twice as fast as int16 on a processor with VNNI.

A few of a network's numbers are far larger than the rest, and would leave those only a step or two. So both factors are
first turned by the same rotation, which spreads each number over many and does not change their product (Ashkboos et
al., 2024, QuaRot). Nothing needs calibrating, and a row's result does not depend on the others.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from torch import Tensor

from claimline.inference.fast.compiling import Array, compiled
from claimline.inference.fast.int16 import in_16_bits
from claimline.inference.fast.integers import Product, best_tile, suits_integers
from claimline.inference.fast.linear import Linear, side_by_side
from claimline.inference.fast.tiles import Tile

_BLOCK = 256
"""Numbers that are rotated together. So many fit in the processor's registers."""
_SIGNS = np.where(np.random.RandomState(0).rand(_BLOCK) < 0.5, -1, 1) * _BLOCK**-0.5
"""Without them, a row's mean would gather in one number."""
_LARGEST = 127
_ZERO = 128
"""The instruction takes one factor without a sign."""


def in_8_bits(layers: Sequence[Any]) -> Linear:
    """Where the processor or the layer's width rules that out, in 16 bits."""
    weight = layers[0].weight
    if suits_integers(weight) and best_tile().vnni and not weight.shape[1] % _BLOCK:
        return ByteProduct(*side_by_side(layers))
    return in_16_bits(layers)


class ByteProduct(Product):
    def _tile(self) -> Tile:
        return replace(best_tile(), in_bytes=True)

    def _laid_out(self, weight: Tensor, columns: int) -> tuple[Array, Array]:
        count, depth = len(weight) + -len(weight) % columns, weight.shape[1]
        whole, scales = np.zeros((count, depth + 4), np.int8), np.zeros(count, np.float32)
        _write_bytes(weight.numpy(), whole, scales, 0)
        words = whole.view(np.int32)
        words[:, -1] = -_ZERO * whole.sum(axis=1, dtype=np.int32)
        return torch.from_numpy(words).unflatten(0, (-1, columns)).transpose(1, 2).contiguous().numpy(), scales

    def _rounded(self, rows: Array, count: int) -> tuple[Array, Array]:
        whole, steps = np.empty((count, rows.shape[1]), np.int8), np.zeros(count, np.float32)
        _write_bytes(rows, whole, steps, _ZERO)
        return whole.view(np.int32), steps


@compiled
def _write_bytes(rows: Array, whole: Array, steps: Array, zero: int) -> None:
    """Numba does not vectorise a maximum of floats, so it goes by their bits."""
    width = rows.shape[1]
    turned = np.empty(width, np.float32)
    bits = turned.view(np.int32)
    for row in range(len(rows)):
        for first in range(0, width, _BLOCK):
            _rotate(rows[row, first:], turned[first:])  # type: ignore[call-arg]  # Numba passes the first
        most = np.float32(1e-12).view(np.int32)
        for at in range(width):
            most = max(most, np.int32(bits[at] & 0x7FFFFFFF))
        steps[row] = np.int32(most).view(np.float32) / _LARGEST
        factor = np.float32(1) / steps[row]
        for at in range(width):
            whole[row, at] = np.int32(np.rint(turned[at] * factor)) + np.int32(zero)


@intrinsic
def _rotate(_: Any, source: Any, target: Any) -> Any:
    """The Walsh-Hadamard transform of the block at the start of `source`."""

    def write(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        floats, places = ir.VectorType(ir.FloatType(), _BLOCK), ir.VectorType(ir.IntType(32), _BLOCK)
        start, end = (
            code.bitcast(context.make_array(kind)(context, code, array).data, floats.as_pointer())
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        values = code.fmul(code.load(start, align=4), floats(_SIGNS.tolist()))
        for bit in (1 << power for power in range(_BLOCK.bit_length() - 1)):
            partners = code.shuffle_vector(values, values, places([at ^ bit for at in range(_BLOCK)]))
            signed = code.fmul(values, floats([-1.0 if at & bit else 1.0 for at in range(_BLOCK)]), flags=["contract"])
            values = code.fadd(signed, partners, flags=["contract"])
        code.store(values, end, align=4)

    return types.void(source, target), write
