"""A linear layer's product, by the fastest kernel that the processor has for its weights."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import linear

Linear = Callable[[Tensor], Tensor]


def has_kernels(weight: Tensor) -> bool:
    """They need an x86 processor with AVX2."""
    on_cpu = weight.device.type == "cpu" and weight.dtype is torch.float32
    return on_cpu and torch.backends.quantized.engine in ("x86", "fbgemm") and torch.cpu.get_capabilities()["avx2"]


def half_weights(weight: Tensor, bias: Tensor | None = None) -> Linear:
    """Sums in float32. Half the bytes to read make few rows as fast as many, and tuned weights are half already."""
    if not has_kernels(weight):
        return partial(linear, weight=weight, bias=bias)
    packed = torch.ops.quantized.linear_prepack_fp16(weight.detach(), bias)
    return lambda rows: torch.ops.quantized.linear_dynamic_fp16(rows, packed)
