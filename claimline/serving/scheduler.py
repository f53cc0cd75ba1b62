"""The one thread that calls the model. It batches calls, and pauses long ones for those that go ahead."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Condition, Thread, current_thread
from time import monotonic
from typing import Any, TypeVar

from claimline.serving import metrics
from claimline.system.pauses import pausing

Item = TypeVar("Item")
Output = TypeVar("Output")

BATCH_CLAIMS = 8
BATCH_CHARACTERS = 100_000

_LONGEST_PAUSE_SECONDS, _TURN_SECONDS = 5, 0.5
"""After so long a pause, work gets a turn, so that a stream of checks never stops a sheet for good."""
_LOOK_SECONDS = 0.1


class Lane(IntEnum):
    """Each goes ahead of those below it."""

    LOOKUP = 0
    """The few sentences that a search embeds. Were it to wait behind checks, the next batch could never fill."""
    SHORT = 1
    LONG = 2
    SHEETS = 3


@dataclass(frozen=True)
class Caller:
    lane: Lane
    has_left: Callable[[], bool] = lambda: False

    def stop_if_left(self) -> None:
        if self.has_left():
            raise CancelledError


@dataclass(eq=False)
class _Call:
    caller: Caller
    work: Callable[[list[Any]], Any]
    items: Sequence[Any]
    characters: int | None
    outcome: Future[Any] = field(default_factory=Future)


class Scheduler:
    """One thread, since tokenizers are not thread-safe and one batch uses every core.

    Work that goes ahead is done inside the pause of the work that it passes. So the last lane's call is started first.
    """

    def __init__(self) -> None:
        self._waiting: dict[Lane, deque[_Call]] = {lane: deque() for lane in Lane}
        self._changed, self._closed = Condition(), False
        self._thread = Thread(target=self._serve, name="model", daemon=True)
        self._thread.start()

    def call(
        self, caller: Caller, work: Callable[[list[Item]], Output], items: Sequence[Item], characters: int | None = None
    ) -> Output:
        """Waits for `work(items)`, and raises CancelledError once the caller has left.

        With `characters`, the size of the items, they may share a batch. `work` then gives a list of one result each.
        """
        assert current_thread() is not self._thread
        call = _Call(caller, work, items, characters)
        with self._changed:
            self._waiting[caller.lane].append(call)
            self._changed.notify()
        while not wait([call.outcome], _LOOK_SECONDS).done:
            if self._is_unwanted(call):
                with self._changed:
                    if call in self._waiting[caller.lane]:
                        self._waiting[caller.lane].remove(call)
                raise CancelledError
        return call.outcome.result()

    def close(self) -> None:
        """Every call ends with CancelledError."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(_LONGEST_PAUSE_SECONDS)

    def _serve(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or any(self._waiting.values()))
            self._do_next(ahead_of=len(Lane))

    def _do_next(self, ahead_of: int) -> bool:
        with self._changed:
            batch = next(filter(None, (self._take(Lane(lane)) for lane in reversed(range(ahead_of)))), None)
        if batch:
            self._do(batch)
        return bool(batch)

    def _take(self, lane: Lane) -> list[_Call]:
        waiting, batch = self._waiting[lane], list[_Call]()
        while waiting and (not batch or _fit_together([*batch, waiting[0]])):
            if not self._is_unwanted(call := waiting.popleft()):
                batch.append(call)
        return batch

    def _do(self, batch: list[_Call]) -> None:
        lane, items = batch[0].caller.lane, [item for call in batch for item in call.items]
        turn_ends = 0.0

        def pause() -> None:
            nonlocal turn_ends
            started = monotonic()
            while 2 * sum(map(self._is_unwanted, batch)) <= len(batch):
                if monotonic() < turn_ends or not self._do_next(ahead_of=lane):
                    return
                if monotonic() - started >= _LONGEST_PAUSE_SECONDS:
                    turn_ends = monotonic() + _TURN_SECONDS
            raise CancelledError

        try:
            pause()
            with pausing(pause):
                results = batch[0].work(items)
        except CancelledError:
            # For the few who still wait, starting again is quicker than finishing it.
            with self._changed:
                self._waiting[lane].extendleft(call for call in reversed(batch) if not self._is_unwanted(call))
        except Exception as error:  # noqa: BLE001 - raised in the caller
            if len(batch) == 1:
                batch[0].outcome.set_exception(error)
            else:
                for call in batch:
                    self._do([call])
        else:
            _hand_out(batch, results)

    def _is_unwanted(self, call: _Call) -> bool:
        return self._closed or call.caller.has_left()


def _fit_together(calls: Sequence[_Call]) -> bool:
    return (
        all(call.characters is not None and call.work == calls[0].work for call in calls)
        and sum(len(call.items) for call in calls) <= BATCH_CLAIMS
        and sum(call.characters or 0 for call in calls) <= BATCH_CHARACTERS
    )


def _hand_out(batch: Sequence[_Call], results: Any) -> None:
    if batch[0].characters is None:
        batch[0].outcome.set_result(results)
        return
    metrics.BATCH_CLAIMS.labels(batch[0].caller.lane.name.lower()).observe(len(results))
    start = 0
    for call in batch:
        call.outcome.set_result(results[start : start + len(call.items)])
        start += len(call.items)
