"""Pieces of work side by side, each on its share of PyTorch's threads.

Threads that share one small product wait for each other thousands of times a second, and far longer on a busy machine.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from functools import cache
from threading import Barrier, Event, local
from typing import TypeVar

import torch

from claimline.system.pauses import give_way, is_pausing, pausing

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKERS = 2
_PAUSE_SECONDS = 0.05

_nesting = local()


def worker_count(device: str) -> int:
    return _WORKERS if device == "cpu" and torch.get_num_threads() % _WORKERS == 0 else 1


def partitioned(items: Sequence[Item], device: str) -> list[list[Item]]:
    """A part for each worker thread. Items that are sorted by length make even parts."""
    workers = min(worker_count(device), len(items))
    return [list(items[first::workers]) for first in range(workers)]


def in_parallel(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """A tokenizer serves one thread at a time, so `work` needs a lock to encode with one."""
    if len(pieces) < _WORKERS or worker_count(device) == 1:
        return _in_turn(work, pieces, device)
    return _side_by_side(work, pieces, _WORKERS)


def a_thread_each(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """Threads that share a product may split its sums, so this also keeps results the same on any number of cores."""
    if device != "cpu" or torch.get_num_threads() == 1:
        return _in_turn(work, pieces, device)
    return _side_by_side(work, pieces, torch.get_num_threads())


def _in_turn(work: Callable[[Item], Result], pieces: Sequence[Item], device: str) -> list[Result]:
    """On a CPU one piece may take seconds, so a caller that has to give way leaves it to another thread."""
    return _side_by_side(work, pieces, 1) if device == "cpu" and is_pausing() else list(map(work, pieces))


def _side_by_side(work: Callable[[Item], Result], pieces: Sequence[Item], workers: int) -> list[Result]:
    inferring = torch.is_inference_mode_enabled()

    def as_caller(piece: Item) -> Result:
        with torch.inference_mode(inferring):
            return work(piece)

    if is_pausing():
        return _giving_way(as_caller, pieces, workers)
    return list(_pool(workers, torch.get_num_threads()).map(as_caller, pieces))


def _giving_way(work: Callable[[Item], Result], pieces: Sequence[Item], workers: int) -> list[Result]:
    """While the caller pauses no piece starts, and those under way wait at their next `give_way`."""
    going, ended = Event(), Event()

    def follow_caller() -> None:
        going.wait()
        if ended.is_set():
            raise CancelledError

    def following(piece: Item) -> Result:
        with pausing(follow_caller):
            return work(piece)

    # The waiting pieces keep their threads, so work that is done in a pause needs others.
    depth = getattr(_nesting, "depth", 0)
    pool, _nesting.depth = _pool(workers, torch.get_num_threads(), depth), depth + 1
    started: list[Future[Result]] = []
    running: set[Future[Result]] = set()
    try:
        while running or len(started) < len(pieces):
            going.clear()
            give_way()
            going.set()
            if len(running) < workers and len(started) < len(pieces):
                started.append(pool.submit(following, pieces[len(started)]))
                running.add(started[-1])
            else:
                running = wait(running, _PAUSE_SECONDS, FIRST_COMPLETED).not_done
    finally:
        _nesting.depth = depth
        ended.set()
        going.set()
    return [each.result() for each in started]


@cache
def _pool(workers: int, threads: int, depth: int | None = None) -> ThreadPoolExecutor:
    """Each `depth` gets its own."""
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
