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

_LANES = 2


def lane_count(device: str) -> int:
    return _LANES if device == "cpu" and torch.get_num_threads() % _LANES == 0 else 1


def dealt(items: Sequence[Item], device: str) -> list[list[Item]]:
    """A hand for each lane. Items that are sorted by length make even hands."""
    lanes = min(lane_count(device), len(items))
    return [list(items[lane::lanes]) for lane in range(lanes)]


def in_lanes(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """A tokenizer serves one thread at a time, so `work` needs a lock to encode with one."""
    if len(pieces) < _LANES or lane_count(device) == 1:
        return list(map(work, pieces))
    return _side_by_side(work, pieces, _LANES)


def a_thread_each(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """Threads that share a product may split its sums, so this also keeps results the same on any number of cores."""
    if device != "cpu" or torch.get_num_threads() == 1:
        return list(map(work, pieces))
    return _side_by_side(work, pieces, torch.get_num_threads())


def _side_by_side(work: Callable[[Item], Result], pieces: Sequence[Item], lanes: int) -> list[Result]:
    inferring = torch.is_inference_mode_enabled()

    def as_caller(piece: Item) -> Result:
        with torch.inference_mode(inferring):
            return work(piece)

    return list(_pool(lanes, torch.get_num_threads()).map(as_caller, pieces))


@cache
def _pool(lanes: int, threads: int) -> ThreadPoolExecutor:
    pool, everyone = ThreadPoolExecutor(lanes, "lane"), Barrier(lanes)

    def take_share(_: int) -> None:
        # A thread's first question resets its count, so it comes before the setting.
        torch.get_num_threads()
        torch.set_num_threads(threads // lanes)
        everyone.wait()

    list(pool.map(take_share, range(lanes)))
    # The lanes' setting was also taken as the default for threads yet to start.
    torch.set_num_threads(threads)
    return pool
