"""The processor, and the most that it multiplies in a second."""

import platform
import re
import timeit
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

_SIDE = 2048


def cpu_name() -> str:
    listing = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*: (.+)", listing.read_text() if listing.is_file() else "", re.MULTILINE)
    return found[1] if found else platform.processor() or platform.machine()


def peak_flops() -> float:
    """In float32, by the better of PyTorch's BLAS and NumPy's, since PyTorch's is slow on AMD's processors."""
    matrix = torch.rand(_SIDE, _SIDE)
    array = matrix.numpy()
    other = array.copy()
    products = (lambda: matrix @ matrix, lambda: array @ other)
    with threadpool_limits(torch.get_num_threads()):
        return 2 * _SIDE**3 / min(min(timeit.repeat(product, number=1, repeat=6)) for product in products)
