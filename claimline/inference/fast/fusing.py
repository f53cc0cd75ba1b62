"""A product and the steps that follow it. After a product in integers, those take fewer passes over memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn.functional import gelu

from claimline.inference.fast.compiling import Array, compiled
from claimline.inference.fast.integers import Product
from claimline.inference.fast.linear import Linear


def with_gelu(product: Linear) -> Linear:
    return partial(product, gelu=True) if isinstance(product, Product) else lambda rows: gelu(product(rows))


def with_norm(product: Linear, norm: Any) -> Callable[[Tensor, Tensor], Tensor]:
    """What gives `norm(product(rows) + residual)`. It may overwrite `residual`."""
    if not isinstance(product, Product):
        return lambda rows, residual: norm(product(rows) + residual)
    gains, biases = norm.weight.detach().numpy(), norm.bias.detach().numpy()

    def normed(rows: Tensor, residual: Tensor) -> Tensor:
        residual = residual.detach()
        _add_and_norm(residual.numpy(), product(rows).contiguous().numpy(), gains, biases, norm.eps)
        return residual

    return normed


@compiled
def _add_and_norm(rows: Array, added: Array, gains: Array, biases: Array, floor: float) -> None:
    width = rows.shape[1]
    for row in range(len(rows)):
        total, squares = np.float32(0), np.float32(0)
        for at in range(width):
            rows[row, at] += added[row, at]
            total += rows[row, at]
        mean = np.float32(total / width)
        for at in range(width):
            squares += (rows[row, at] - mean) * (rows[row, at] - mean)
        factor = np.float32(1 / np.sqrt(squares / width + floor))
        for at in range(width):
            rows[row, at] = (rows[row, at] - mean) * factor * gains[at] + biases[at]
