"""The processor, and the most that it multiplies in a second."""

import platform
import re
import timeit
from collections.abc import Callable
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

_SIDE = 2048


def cpu_name() -> str:
    listing = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*: (.+)", listing.read_text() if listing.is_file() else "", re.MULTILINE)
    return found[1] if found else platform.processor() or platform.machine()


def has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def peak_flops() -> dict[str, float]:
    """By number type. float32 takes the better of PyTorch's BLAS and NumPy's, since PyTorch's is slow on AMD."""
    matrix = torch.rand(_SIDE, _SIDE)
    array, other, narrow = matrix.numpy(), matrix.numpy().copy(), matrix.bfloat16()
    with threadpool_limits(torch.get_num_threads()):
        peaks = {"float32": max(_flops(lambda: matrix @ matrix), _flops(lambda: array @ other))}
        return peaks | ({"bfloat16": _flops(lambda: narrow @ narrow)} if has_bfloat16() else {})


def _flops(product: Callable[[], object]) -> float:
    return 2 * _SIDE**3 / min(timeit.repeat(product, number=1, repeat=6))
