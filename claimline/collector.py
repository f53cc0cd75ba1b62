"""Spare Python's garbage collector the millions of objects that imported libraries keep for good."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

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
