import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Generic, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Items kept on disk, to be gone through as often as needed in constant memory."""

    def __init__(self, items: Iterable[T], file: IO[bytes]) -> None:
        self._file, self._count = file, 0
        for item in items:
            pickle.dump(item, file)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        position = 0
        for _ in range(self._count):
            self._file.seek(position)
            item = pickle.load(self._file)
            position = self._file.tell()
            yield item


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Spool[T]]:
    """The file has no name, so not even a kill leaves it behind."""
    with tempfile.TemporaryFile() as file:
        yield Spool(items, file)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    waiting = iter(items)
    while batch := list(islice(waiting, size)):
        yield batch
