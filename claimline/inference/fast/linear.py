"""A linear layer's product, by the fastest kernel that the processor has for its weights."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear, pad

Linear = Callable[[Tensor], Tensor]
Kernel = Callable[[Sequence[Any]], Linear]
"""From the layers that share an input, to what computes them side by side."""

TILE = 64
"""Rows in a product of bfloat16. oneDNN compiles a kernel for each number of rows, and each adds in its own order,
so with any number allowed a text's result would depend on its batch."""

_INSTRUCTIONS = ("avx2", "avx_vnni", "avx512_bw", "avx512_vnni", "avx512_bf16", "amx_bf16")


def is_switched_on() -> bool:
    return os.environ.get("CLAIMLINE_FAST_PATH", "").strip().lower() not in ("off", "0", "false", "no")


def instructions() -> list[str]:
    """Those of the processor by which kernels are picked. Each kernel rounds in its own way."""
    found = torch.cpu.get_capabilities() if is_switched_on() else {}
    return [name for name in _INSTRUCTIONS if found.get(name)]


def has_kernels(weight: Tensor) -> bool:
    """They need an x86 processor with AVX2."""
    on_cpu = weight.device.type == "cpu" and weight.dtype is torch.float32
    return on_cpu and torch.backends.quantized.engine in ("x86", "fbgemm") and "avx2" in instructions()


def has_amx(weight: Tensor) -> bool:
    """Without this matrix unit, bfloat16 is no faster than int16."""
    return has_kernels(weight) and {"avx512_bf16", "amx_bf16"} <= set(instructions())


def half_weights(weight: Tensor, bias: Tensor | None = None) -> Linear:
    """Sums in float32. Half the bytes to read make few rows as fast as many, and tuned weights are half already."""
    if not has_kernels(weight):
        return partial(linear, weight=weight, bias=bias)
    packed = torch.ops.quantized.linear_prepack_fp16(weight.detach(), bias)
    return lambda rows: torch.ops.quantized.linear_dynamic_fp16(rows, packed)


def side_by_side(layers: Sequence[Any]) -> tuple[Tensor, Tensor | None]:
    if len(layers) == 1:
        return layers[0].weight, layers[0].bias
    bias = None if layers[0].bias is None else torch.cat([each.bias for each in layers])
    return torch.cat([each.weight for each in layers]), bias


def in_half(layers: Sequence[Any]) -> Linear:
    return half_weights(*side_by_side(layers))


def in_bfloat(layers: Sequence[Any]) -> Linear:
    """Gives bfloat16 where the processor has AMX. Add that to rows of float32, or the layers' errors add up."""
    if not has_amx(layers[0].weight):
        return in_half(layers)
    weight, bias = side_by_side(layers)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach().bfloat16(), None)
    bias = None if bias is None else bias.detach().bfloat16()

    def product(rows: Tensor) -> Tensor:
        whole = pad(rows, (0, 0, 0, missing)) if (missing := -len(rows) % TILE) else rows
        tiles = whole.bfloat16().split(TILE)
        sums = [torch.ops.mkldnn._linear_pointwise(tile, packed, bias, "none", [], "") for tile in tiles]
        return torch.cat(sums)[: len(rows)]

    return product


def trainable(layers: Sequence[Any]) -> Linear:
    return lambda rows: linear(rows, *side_by_side(layers))
