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

from claimline.inference.fast.compiling import Array
from claimline.inference.fast.integers import Product, best_tile, multiplier
from claimline.inference.fast.linear import Linear, side_by_side
from claimline.inference.fast.rounding import turn, write_integers, write_panels
from claimline.inference.fast.tiles import ROWS

# With fewer, rounding the weights takes longer than int16 saves. That point is near 256 on a Xeon, and 64 on an EPYC.
_FEWEST_ROWS = 96


def trainable_in_int16(_: str, layers: Sequence[Any]) -> Linear:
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
    inputs, steps = _rounded(left.detach(), tile.columns, as_panels=False)
    panels, scales = _rounded(right.detach().T, tile.columns, as_panels=True)
    biases = np.zeros_like(scales)
    if bias is not None:
        biases[:width] = bias.detach().numpy()
    out = torch.empty(count + -count % ROWS, len(scales), dtype=torch.float32)
    multiplier(tile)(out.numpy(), inputs[: len(out)], steps, panels, scales, biases)
    return out[:count, :width]


def _rounded(rows: Tensor, columns: int, *, as_panels: bool) -> tuple[Array, Array]:
    """Each row's integers, two to a word, and its step. A panel holds `columns` rows, each running downwards."""
    count, words = len(rows) + (0 if as_panels else -len(rows) % ROWS), -(-rows.shape[1] // 2)
    panels = -(-count // columns)
    steps = np.zeros(panels * columns, np.float32)
    if lies_in_rows := rows.is_contiguous():
        whole = np.empty((panels, columns, words), np.int32)
        whole[:, :, -1] = 0
        write_integers(rows.numpy(), whole.reshape(-1, words).view(np.int16), steps)
    else:
        whole = np.empty((panels, words, columns), np.int32)
        write_panels(rows.T.numpy(), whole, steps)
    if lies_in_rows == as_panels:
        turned = np.empty((panels, whole.shape[2], whole.shape[1]), np.int32)
        turn(whole, turned)
        whole = turned
    return whole if as_panels else whole.reshape(-1, words), steps
