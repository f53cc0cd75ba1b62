"""Products in 8-bit integers. Each row has its own scale, so a text's result does not depend on its batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from claimline.inference.fast.compiling import Array, compiled
from claimline.inference.fast.int16 import in_int16
from claimline.inference.fast.integers import Product, tile_for
from claimline.inference.fast.linear import Linear, side_by_side

_LARGEST, _ZERO = 127, 128
_SPREAD_FLOOR = 0.3
_QUARTERS = 4


class Calibration:
    """`observing` notes each product's inputs on some texts, and `in_int8` then fits the integers to them."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[Tensor, Tensor]] = {}
        self._products: dict[str, Linear] = {}

    def in_int16(self, name: str, layers: Sequence[Any]) -> Linear:
        if name not in self._products:
            self._products[name] = in_int16(name, layers)
        return self._products[name]

    def observing(self, name: str, layers: Sequence[Any]) -> Linear:
        product = self.in_int16(name, layers)

        def observe(rows: Tensor) -> Tensor:
            self._seen[name] = torch.std_mean(rows.double(), dim=0)
            return product(rows)

        return observe

    @torch.no_grad()
    def in_int8(self, name: str, layers: Sequence[Any]) -> Linear:
        """A few channels are far larger than the rest.

        Each is centred, shares its size with its weights, and is then spread over four by a rotation.
        """
        if layers[0].in_features % _QUARTERS:
            return self.in_int16(name, layers)
        (weight, bias), (spread, mean) = side_by_side(layers), self._seen[name]
        # In float64, so that the number of threads changes no rounding.
        weight = weight.to(torch.float64, copy=True)
        size = ((spread + _SPREAD_FLOOR * spread.mean()) / weight.square().mean(0).sqrt().clamp_min(1e-9)).sqrt()
        bias = weight @ mean + (0 if bias is None else bias)
        weight = _mixed(weight.mul_(size / _QUARTERS))
        # Without VNNI the processor adds two products in 16 bits, which weights of 8 bits would overflow.
        scales = weight.abs().amax(1).clamp_min(1e-12) / (_LARGEST if tile_for(1).vnni else _LARGEST // 2)
        whole = weight.div_(scales[:, None]).round_().to(torch.int8)
        factors, shifts = (part.float().numpy() for part in (1 / size, -mean / size))
        return Product(whole, scales, bias, _write_integers, factors, shifts, zero=_ZERO)


def _mixed(rows: Tensor) -> Tensor:
    """Hadamard's rotation of each row's quarters, as `_write_integers` makes it."""
    first, second, third, fourth = rows.chunk(_QUARTERS, dim=1)
    a, b, c, d = first + second, first - second, third + fourth, third - fourth
    return torch.cat([a + c, b + d, a - c, b - d], dim=1)


@compiled
def _write_integers(rows: Array, whole: Array, steps: Array, factors: Array, shifts: Array) -> None:
    width = rows.shape[1]
    scratch, quarter = np.empty(width, np.float32), np.uintp(width // _QUARTERS)
    for row in range(len(rows)):
        for at in range(width):
            scratch[at] = rows[row, at] * factors[at] + shifts[at]
        # Unsigned, or Numba tests each index for counting from the end.
        for first in range(quarter):
            second = first + quarter
            third = second + quarter
            fourth = third + quarter
            a, b = scratch[first] + scratch[second], scratch[first] - scratch[second]
            c, d = scratch[third] + scratch[fourth], scratch[third] - scratch[fourth]
            scratch[first], scratch[second], scratch[third], scratch[fourth] = a + c, b + d, a - c, b - d
        # Positive floats are in the order of their bits, and only a maximum of integers is vectorised.
        bits = np.float32(1e-9).view(np.int32)
        for at in range(width):
            bits = max(bits, np.float32(abs(scratch[at])).view(np.int32))
        steps[row] = np.int32(bits).view(np.float32) / _LARGEST
        factor = np.float32(1) / steps[row]
        for at in range(width):
            whole[row, at] = np.int32(scratch[at] * factor + np.float32(_ZERO + 0.5))
