"""Loops over arrays, which Numba compiles for this processor when they are first called."""

from collections.abc import Callable
from typing import Any

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Compiled = Callable[..., Any]

compiled: Callable[[Compiled], Compiled] = numba.njit(
    nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy"
)


def may_compile() -> bool:
    """Numba can be set to leave out this processor's instructions, and does so on some virtual machines."""
    settings: Any = numba.config
    return bool(settings.ENABLE_AVX) and not (settings.DISABLE_JIT or settings.CPU_NAME or settings.CPU_FEATURES)
