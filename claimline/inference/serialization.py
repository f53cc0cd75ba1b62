"""A model's batch function, packed for a machine that shares no disk with this one."""

import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from claimline.system.digests import digest, file_digest
from claimline.system.fingerprints import fingerprint

AFFECTS_RESULTS = False


@dataclass(frozen=True)
class Payload:
    pickled: bytes
    """Each file or folder stands in it as the digest of its content."""
    files: dict[str, dict[str, Path]]
    """For each such digest, the files here, by the names that they take there."""
    code: dict[str, str]
    """The fingerprint of each module whose objects it holds."""


def pack(function: Callable[..., Any]) -> Payload:
    buffer = io.BytesIO()
    packer = _Packer(buffer)
    packer.dump(function)
    return Payload(buffer.getvalue(), packer.files, {module: code_of(module) for module in packer.modules})


def unpack(pickled: bytes, store: Path) -> Any:
    """`store` holds a folder for each digest."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return store / name

    return Unpacker(io.BytesIO(pickled)).load()


code_of = cache(fingerprint)


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: dict[str, dict[str, Path]] = {}
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> str | None:
        if not isinstance(value, Path):
            return None
        # A sentence encoder says in a subfolder how it pools.
        root, paths = (
            (value, [*value.iterdir(), *value.glob("*/config.json")]) if value.is_dir() else (value.parent, [value])
        )
        files = {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
        key = digest({name: _digest(path.absolute(), path.stat().st_mtime_ns) for name, path in files.items()})
        self.files[key] = files
        return key if value.is_dir() else f"{key}/{value.name}"

    def reducer_override(self, value: Any) -> Any:
        """Loaded weights and tokenizers stay behind: the worker loads its own from the files."""
        kind = type(value)
        packs_itself = kind.__reduce__ is not object.__reduce__
        if packs_itself or not kind.__module__.startswith("claimline.") or not hasattr(value, "__dict__"):
            return NotImplemented
        self.modules.add(kind.__module__)
        loaded = {name for name in vars(value) if isinstance(getattr(kind, name, None), cached_property)}
        return (
            object.__new__,
            (kind,),
            {name: attribute for name, attribute in vars(value).items() if name not in loaded},
        )


@cache
def _digest(path: Path, modified: int) -> str:
    return file_digest(path)
