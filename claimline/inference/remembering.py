"""A runtime for `check`, which keeps no cache on disk, and whose steps ask the models some of the same questions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from claimline.inference.runtime import Item, Output, Runtime
from claimline.system.pauses import give_way

_ANSWERS: ContextVar[dict[object, dict[Any, Any]] | None] = ContextVar("answers", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Within it, a `RememberingRuntime` computes an item once. Nothing is kept after it, so memory stays flat."""
    token = _ANSWERS.set({})
    try:
        yield
    finally:
        _ANSWERS.reset(token)


class RememberingRuntime(Runtime):
    def map(self, compute: Callable[[list[Item]], Sequence[Output]], items: Sequence[Item], **how: Any) -> list[Output]:
        give_way()
        if (answers := _ANSWERS.get()) is None:
            return super().map(compute, items, **how)
        known = answers.setdefault(compute, {})
        new = [item for item in items if item not in known]
        known.update(zip(new, super().map(compute, new, **how), strict=True))
        return [known[item] for item in items]
