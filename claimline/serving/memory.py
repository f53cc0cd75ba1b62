import ctypes
import gc
import sys


def release_freed_memory() -> None:
    """glibc keeps what a replaced model held, so that each promotion would seem to add a model to the process."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
