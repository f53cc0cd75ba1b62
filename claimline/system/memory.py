"""Python's garbage collector: spare it the objects that libraries keep for good, and give back what it frees."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

AFFECTS_RESULTS = False
_YOUNG_OBJECTS = 20_000


def collect_seldom() -> None:
    """For a program's entry point, since it sets the whole process."""
    gc.set_threshold(_YOUNG_OBJECTS)
    # Otherwise the interpreter searches all objects for cycles several times as it exits.
    atexit.register(gc.freeze)


@contextmanager
def lasting() -> Iterator[None]:
    """Around imports. No object that exists at the end of the block is searched for cycles again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def release_freed_memory() -> None:
    """Arrow and glibc keep what a finished stage or a replaced model held, and the next would seem to add to it."""
    import pyarrow as pa

    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
