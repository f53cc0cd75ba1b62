"""A linear layer that is being tuned. Its product, and the two products that give its gradients, are made in int16.

Weights, sums and gradients stay in float32. Each factor is rounded anew, more finely than bfloat16 would round it.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from claimline.inference.fast.integers import Product, best_tile, multiplier
from claimline.inference.fast.linear import Linear, side_by_side
from claimline.inference.fast.rounding import rounded
from claimline.inference.fast.tiles import ROWS

# With fewer, rounding the weights takes longer than int16 saves. That point is near 256 on a Xeon, and 64 on an EPYC.
_FEWEST_ROWS = 96


def trainable_in_int16(layers: Sequence[Any]) -> Linear:
    """Frozen weights are rounded only once."""
    if not layers[0].weight.requires_grad:
        weight, bias = side_by_side(layers)
        return partial(_Frozen.apply, Product(weight, bias), cache(lambda: Product(weight.T)))

    def layer(rows: Tensor) -> Tensor:
        return (_Linear.apply if len(rows) >= _FEWEST_ROWS else linear)(rows, *side_by_side(layers))

    return layer


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, forwards: Linear, backwards: Callable[[], Linear], rows: Tensor) -> Tensor:
        context.backwards = backwards
        return forwards(rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, context.backwards()(gradients[0])


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(rows := rows.contiguous(), weight)
        return product(rows, weight.T, bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), gradient = context.saved_tensors, gradients[0].contiguous()
        for_rows, _, for_bias = context.needs_input_grad
        return (
            product(gradient, weight) if for_rows else None,
            product(gradient.T, rows),
            gradient.sum(0) if for_bias else None,
        )


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right + bias`. Each factor is contiguous, or the transpose of a contiguous one."""
    tile, count, width = best_tile(), len(left), right.shape[1]
    inputs, steps = rounded(left.detach(), tile.columns, as_panels=False)
    panels, scales = rounded(right.detach().T, tile.columns, as_panels=True)
    biases = np.zeros_like(scales)
    if bias is not None:
        biases[:width] = bias.detach().numpy()
    out = torch.empty(count + -count % ROWS, len(scales), dtype=torch.float32)
    multiplier(tile)(out.numpy(), inputs[: len(out)], steps, panels, scales, biases)
    return out[:count, :width]
