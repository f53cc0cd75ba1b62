import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

AFFECTS_RESULTS = False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a file or a new folder, which takes the name `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        remove(partial)


def write_if_changed(path: Path, text: str) -> None:
    if not path.is_file() or path.read_bytes() != text.encode():
        with replacing(path) as partial:
            partial.write_bytes(text.encode())


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
