"""Places where long work can stop for more urgent work, or be given up. Outside a server they do nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

AFFECTS_RESULTS = False

Pause = Callable[[], None]
"""May do other work with the same models before it returns. It raises CancelledError if nobody wants the result."""

_PAUSE: ContextVar[Pause | None] = ContextVar("pause", default=None)


@contextmanager
def pausing(pause: Pause) -> Iterator[None]:
    """Within it, and on this thread, `give_way` calls `pause`."""
    token = _PAUSE.set(pause)
    try:
        yield
    finally:
        _PAUSE.reset(token)


def is_pausing() -> bool:
    return _PAUSE.get() is not None


def give_way() -> None:
    """Call it only where no tokenizer or lock is in use."""
    if pause := _PAUSE.get():
        pause()
