"""Hand batches to Dask workers. A worker that lacks a model says so, and is sent its files."""

import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, get_worker, wait
from distributed.client import FutureCancelledError

from claimline.errors import ClaimlineError, InputError, TransientError
from claimline.inference.gpu_memory import Portions
from claimline.inference.serialization import Payload, code_of, pack, unpack

AFFECTS_RESULTS = False
PATIENCE_SECONDS = 60
_BATCHES_A_WORKER = 2
_CHUNK_BYTES = 32 << 20
# A tokenizer cannot serve two threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class _Lacking:
    worker: str
    keys: list[str]


def shard(scheduler: str, compute: Callable[[Any], Any], batches: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Each batch with its outputs, as they arrive. Dask gives a lost worker's batches to another."""
    client, payload = connect(scheduler), pack(compute)
    waiting, running = list(reversed(batches)), dict[Any, Any]()
    try:
        while waiting or running:
            room = _BATCHES_A_WORKER * _workers(client, scheduler)
            while waiting and len(running) < room:
                work = _Work(payload.pickled, list(payload.files), payload.code, waiting.pop())
                running[client.submit(_compute, work, pure=False)] = work.batch
            with suppress(TimeoutError):
                wait(list(running), timeout=5, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                batch, outputs = running.pop(future), future.result()
                if isinstance(outputs, _Lacking):
                    _send(client, payload, outputs)
                    waiting.append(batch)
                else:
                    yield batch, outputs
    except KilledWorker:
        raise ClaimlineError("One batch ended several Dask workers. Give them more memory, and run again.") from None
    except (OSError, FutureCancelledError):
        raise TransientError(
            f"The Dask scheduler at {scheduler} was lost. Start it, and run again to resume."
        ) from None


@cache
def connect(scheduler: str) -> Client:
    try:
        return Client(scheduler, timeout=10)
    except ValueError:
        raise InputError(f"{scheduler} is not a Dask scheduler's address, such as tcp://127.0.0.1:8786.") from None
    except OSError:
        raise TransientError(f"The Dask scheduler at {scheduler} does not answer. Start it, or correct that.") from None


@dataclass(frozen=True)
class _Work:
    """One object, because Dask would search lists and tuples among a task's arguments for its own keys."""

    pickled: bytes
    keys: list[str]
    code: dict[str, str]
    batch: Any


def _workers(client: Client, scheduler: str) -> int:
    if count := len(client.nthreads()):
        return count
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except TimeoutError:
        raise TransientError(f"The Dask scheduler at {scheduler} has no worker. Start one, and run again.") from None
    return 1


def _send(client: Client, payload: Payload, lacking: _Lacking) -> None:
    def there(function: Callable[..., Any], *arguments: Any) -> Any:
        return client.run(function, *arguments, workers=[lacking.worker])[lacking.worker]

    try:
        for key in there(_missing, lacking.keys):
            partial = f"{key}.{uuid.uuid4().hex}"
            for name, path in payload.files[key].items():
                with path.open("rb") as file:
                    while chunk := file.read(_CHUNK_BYTES):
                        there(_append, f"{partial}/{name}", chunk)
            there(_finish, partial, key)
    except OSError as error:
        if error.errno:
            raise ClaimlineError(f"The Dask worker {lacking.worker} cannot store a model: {error.strerror}.") from None
        # The worker has gone, and its batch goes to another.


def _store(dask_worker: Any) -> Path:
    """Dask fills an argument of this name, and clears the folder when the worker ends."""
    return Path(dask_worker.local_directory) / "claimline"


def _missing(keys: list[str], dask_worker: Any) -> list[str]:
    return [key for key in keys if not (_store(dask_worker) / key).is_dir()]


def _append(name: str, chunk: bytes, dask_worker: Any) -> None:
    path = _store(dask_worker) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(chunk)


def _finish(partial: str, key: str, dask_worker: Any) -> None:
    if _missing([key], dask_worker):
        (_store(dask_worker) / partial).rename(_store(dask_worker) / key)


def _compute(work: _Work) -> Any:
    worker = get_worker()
    if any(code_of(module) != expected for module, expected in work.code.items()):
        raise ClaimlineError(
            f"The Dask worker {worker.address} has another Claimline, or other versions of its libraries. "
            "Install the same ones there."
        )
    if keys := _missing(work.keys, worker):
        return _Lacking(worker.address, keys)
    with _ONE_AT_A_TIME:
        return Portions().computed(_function(work.pickled, _store(worker)), work.batch)


_function = lru_cache(maxsize=4)(unpack)
