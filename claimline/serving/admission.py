"""How many requests may wait, and what the next one is told."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

from claimline.errors import TransientError
from claimline.serving import metrics
from claimline.serving.scheduler import Caller, Lane

Output = TypeVar("Output")

_LONGEST_RETRY_SECONDS = 60
_WEIGHT_OF_LATEST = 0.2


class BusyError(TransientError):
    def __init__(self, cause: str, seconds: int) -> None:
        super().__init__(f"{cause} Try again in {seconds} second{'s' * (seconds > 1)}.")
        self.seconds = seconds


class Admission:
    """The places of one lane. Each has a thread, which does all of a request's work but the model's."""

    def __init__(self, lane: Lane, places: int, what: str) -> None:
        self._lane, self._places, self._what = lane, places, what
        self._threads, self._lock = ThreadPoolExecutor(places, lane.name.lower()), Lock()
        self._taken, self._usual_seconds = 0, 0.0
        metrics.QUEUED.labels(lane.name.lower()).set_function(lambda: self._taken)
        metrics.QUEUE_LIMIT.labels(lane.name.lower()).set(places)

    def submit(self, work: Callable[[Caller], Output]) -> Future[Output]:
        """Raises BusyError if no place is free. The future can be cancelled at any time, which stops the work."""
        with self._lock:
            if self._taken >= self._places:
                # By then, about a quarter of those ahead have their answers.
                seconds = min(max(1, math.ceil(self._usual_seconds / 4)), _LONGEST_RETRY_SECONDS)
                raise BusyError(f"The server already has {self._places} {self._what} to do.", seconds)
            self._taken += 1
        outcome: Future[Output] = Future()
        self._threads.submit(self._do, work, outcome)
        return outcome

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    def _do(self, work: Callable[[Caller], Any], outcome: Future[Any]) -> None:
        started = monotonic()
        tell: Callable[[], object]
        try:
            tell = partial(outcome.set_result, work(Caller(self._lane, outcome.cancelled)))
            self._usual_seconds += _WEIGHT_OF_LATEST * (monotonic() - started - self._usual_seconds)
        except CancelledError:
            tell = outcome.cancel
        except Exception as error:  # noqa: BLE001 - raised in whoever waits
            tell = partial(outcome.set_exception, error)
        # First, so that a client which sends its next request at once finds its place free.
        with self._lock:
            self._taken -= 1
        with suppress(InvalidStateError):
            tell()
