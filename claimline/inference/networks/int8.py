"""Products in 8-bit integers. Each row has its own scale, so a text's result does not depend on its batch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from claimline.inference.networks.linear import Linear, in_half, side_by_side

# Without VNNI the processor adds two products in 16 bits, which weights of 8 bits would overflow.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128
_SPREAD_FLOOR = 0.3


class Calibration:
    """`observing` notes each product's inputs on some texts, and `in_int8` then fits the integers to them."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[Tensor, Tensor]] = {}

    def observing(self, name: str, layers: Sequence[Any]) -> Linear:
        product = in_half(name, layers)

        def observe(rows: Tensor) -> Tensor:
            if name not in self._seen:
                self._seen[name] = torch.std_mean(rows.double(), dim=0)
            return product(rows)

        return observe

    def in_int8(self, name: str, layers: Sequence[Any]) -> Linear:
        return _Product(*side_by_side(layers), *self._seen[name])


class _Product:
    """A few channels are far larger than the rest. Each is centred, and shares its size with its weights."""

    def __init__(self, weight: Tensor, bias: Tensor | None, spread: Tensor, mean: Tensor) -> None:
        # In float64, so that the number of threads changes no rounding.
        weight = weight.double()
        size = ((spread + _SPREAD_FLOOR * spread.mean()) / weight.square().mean(0).sqrt().clamp_min(1e-9)).sqrt()
        bias = weight @ mean + (0 if bias is None else bias)
        self._bias, self._factor, self._shift = (own.float() for own in (bias, 1 / size, -mean / size))
        weight *= size
        steps = weight.abs().amax(1).clamp_min(1e-12) / _LARGEST_WEIGHT
        self._weights = torch.ops.onednn.qlinear_prepack((weight / steps[:, None]).round().to(torch.int8), None)
        self._steps, self._zeros = steps.float(), torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = torch.addcmul(self._shift, rows, self._factor)
        step = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_min_(1e-9) / _LARGEST_INPUT
        whole = torch.addcmul(torch.tensor(_ZERO + 0.5), rows, 1 / step, out=rows).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, self._weights, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, sums, step, out=sums)
