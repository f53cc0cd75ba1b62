import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from claimline.errors import ClaimlineError, explained

_log = logging.getLogger(__name__)


@contextmanager
def repeating(step: Callable[[], bool], pause: float, after_fault: float = 0) -> Iterator[None]:
    """Call `step` in the background: at once again if it did work, else after a pause. A lasting fault is told once."""
    stopped = Event()

    def repeat() -> None:
        told = None
        while not stopped.is_set():
            busy = False
            try:
                with explained():
                    busy, told = step(), None
            except Exception as error:  # noqa: BLE001
                if repr(error) != told and not stopped.is_set():
                    _log.exception("Warning: %s", error, exc_info=not isinstance(error, ClaimlineError))
                told = repr(error)
                stopped.wait(after_fault)
            stopped.wait(0 if busy else pause)

    Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
