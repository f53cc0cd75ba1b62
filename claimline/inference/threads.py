"""Pieces of work side by side, each on its share of PyTorch's threads.

Threads that share one small product wait for each other thousands of times a second, and far longer on a busy machine.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKERS = 2


def worker_count(device: str) -> int:
    return _WORKERS if device == "cpu" and torch.get_num_threads() % _WORKERS == 0 else 1


def partitioned(items: Sequence[Item], device: str) -> list[list[Item]]:
    """A part for each worker thread. Items that are sorted by length make even parts."""
    workers = min(worker_count(device), len(items))
    return [list(items[first::workers]) for first in range(workers)]


def in_parallel(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """A tokenizer serves one thread at a time, so `work` needs a lock to encode with one."""
    if len(pieces) < _WORKERS or worker_count(device) == 1:
        return list(map(work, pieces))
    return _side_by_side(work, pieces, _WORKERS)


def a_thread_each(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """Threads that share a product may split its sums, so this also keeps results the same on any number of cores."""
    if device != "cpu" or torch.get_num_threads() == 1:
        return list(map(work, pieces))
    return _side_by_side(work, pieces, torch.get_num_threads())


def _side_by_side(work: Callable[[Item], Result], pieces: Sequence[Item], workers: int) -> list[Result]:
    inferring = torch.is_inference_mode_enabled()

    def as_caller(piece: Item) -> Result:
        with torch.inference_mode(inferring):
            return work(piece)

    return list(_pool(workers, torch.get_num_threads()).map(as_caller, pieces))


@cache
def _pool(workers: int, threads: int) -> ThreadPoolExecutor:
    pool, everyone = ThreadPoolExecutor(workers, "worker"), Barrier(workers)

    def take_share(_: int) -> None:
        # A thread's first question resets its count, so it comes before the setting.
        torch.get_num_threads()
        torch.set_num_threads(threads // workers)
        everyone.wait()

    list(pool.map(take_share, range(workers)))
    # The workers' setting was also taken as the default for threads yet to start.
    torch.set_num_threads(threads)
    return pool
