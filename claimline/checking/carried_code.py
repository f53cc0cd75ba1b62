"""Run a registered version with the code that it carries: here if that is the imported code, else in its own process.

This file is also that process's program, and MLflow may load it beside a Claimline of any release. So it imports
nothing of Claimline's but what every release has.
"""

import filecmp
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import warnings
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import Context
from copy import copy
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from claimline import errors

Call = Callable[..., Any]
"""Takes the name of a method of `Chain`, and its arguments."""

_PAUSES, _PAUSED, _GO_ON, _GIVE_UP = "--pauses", "paused", "go on", "give up"
_SECONDS_BETWEEN_PAUSES = 0.05


def open_version(manifest: Path, version: str, *, pause: Callable[[], None] | None = None, **options: Any) -> Call:
    """`manifest` lies among the artifacts of an MLflow model. `options` are those of `Chain`.

    With a `pause`, the version always has its own process, which the first call starts. A call stops for `pause`
    between its steps. That may make other calls, or end this one by raising.
    """
    code = manifest.absolute().parents[1] / "code"
    if not (code / "claimline" / "__init__.py").is_file():
        raise errors.ClaimlineError(
            f"{code} lacks the code of version {version}. Restore the model's files from a copy."
        )
    if pause is None and _is_imported(code / "claimline"):
        return _calls_to(_chain(manifest, version, options))
    if options.get("device") == "mps" and not (code / "claimline" / "inference" / "devices.py").is_file():
        warnings.warn(f"Version {version} is too old for Apple's GPU, so it uses the CPU.", stacklevel=2)
        options["device"] = "cpu"
    # Dask's workers have the installed code.
    return _Process(code, pause, manifest.absolute(), version, options | {"scheduler": None})


def end_process(call: Call) -> None:
    """That of an opened version, if it has one. A call under way fails, and the next starts another."""
    if isinstance(call, _Process):
        call.end()


def _is_imported(carried: Path) -> bool:
    """A file that was replaced while this process ran, as by an upgrade, may not be the one that it has imported."""
    package, imported_at = Path(errors.__file__).parent, getattr(sys.modules["claimline"], "_IMPORTED_AT", 0)
    files = [path for path in carried.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return all(
        ours.is_file() and ours.stat().st_ctime <= imported_at and filecmp.cmp(ours, theirs, shallow=False)
        for theirs, ours in ((path, package / path.relative_to(carried)) for path in files)
    )


def _chain(manifest: Path, version: str, options: dict[str, Any]) -> Any:
    if json.loads(manifest.read_bytes())["format"] == 1:
        return _Format1Chain(manifest, version, **options)
    from claimline.checking.chain import Chain

    return Chain(manifest, version, **options)


def _calls_to(chain: Any) -> Call:
    return lambda method, *arguments: getattr(chain, method)(*arguments)


class _Process:
    """It ends when this object is dropped or its parent dies. If it is lost, the next call starts another."""

    def __init__(self, code: Path, pause: Callable[[], None] | None, *opening: Any) -> None:
        self._code, self._pause, self._opening, self._turn = code, pause, opening, threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        if pause is None:
            self._start()

    def __call__(self, *request: Any) -> Any:
        with self._turn:
            # Passed on, since a call made during a pause may lose this process, and start another.
            process = self._process if self._process and self._process.poll() is None else self._start()
            return self._ask(process, request)

    def end(self) -> None:
        if self._process:
            _end(self._process)

    def _start(self) -> "subprocess.Popen[bytes]":
        path = os.pathsep.join(filter(None, [str(self._code), os.environ.get("PYTHONPATH")]))
        # -B keeps compiled files out of the registry, and -P this file's folder off the import path.
        command, pipe = [sys.executable, "-B", "-P", __file__, *[_PAUSES] * bool(self._pause)], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | {"PYTHONPATH": path})
        end = weakref.finalize(self, _end, self._process)
        try:
            self._ask(self._process, self._opening)
        except BaseException:
            end()
            raise
        return self._process

    def _ask(self, process: "subprocess.Popen[bytes]", request: object) -> Any:
        fault, answer = self._exchange(process, request)
        while fault == _PAUSED and self._pause:
            try:
                self._pause()
            except BaseException:
                self._exchange(process, _GIVE_UP)
                raise
            fault, answer = self._exchange(process, _GO_ON)
        if fault:
            raise getattr(errors, fault, errors.ClaimlineError)(answer)
        return answer

    def _exchange(self, process: "subprocess.Popen[bytes]", request: object) -> Any:
        assert process.stdin and process.stdout
        message = pickle.dumps(request)
        try:
            process.stdin.write(message)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (BrokenPipeError, EOFError, ValueError, pickle.UnpicklingError):
            _end(process)
            raise errors.ClaimlineError(
                f"The process of version {self._opening[1]} ended without an answer. It may have run out of memory. "
                "Try again."
            ) from None
        except BaseException:
            # After an interruption, its answer would be taken for that of the next call.
            _end(process)
            raise


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)
    process.wait()


class _Answerer:
    """The first request opens the version, and each later one is a call. A reply is an error's kind, and a value."""

    def __init__(self, replies: IO[bytes]) -> None:
        self._replies, self._paused_at = replies, 0.0
        self._call: Call | None = None

    def answer_until(self, *words: str) -> object:
        while (request := self._request()) not in words:
            # A call made during another's pause shares nothing with it.
            self._send(Context().run(self._reply_to, request))
        return request

    def _reply_to(self, request: Any) -> tuple[str | None, Any]:
        try:
            with errors.explained():
                if self._call is None:
                    self._call = _calls_to(_chain(*request))
                    return None, None
                with self._pausing():
                    return None, self._call(*request)
        except CancelledError:
            return "ClaimlineError", "The call was given up."
        except errors.ClaimlineError as error:
            return type(error).__name__.replace("PassingError", "TransientError"), str(error)
        except Exception as error:  # noqa: BLE001 - the caller reports it, and may go on with other claims
            traceback.print_exc()
            remedy = "If a library has changed, install those in the model's requirements.txt, or use another version."
            return "ClaimlineError", f"The version's own code failed with {type(error).__name__}. {remedy}"

    def _pausing(self) -> AbstractContextManager[None]:
        """A version from before there were pauses does each call in one step."""
        if _PAUSES in sys.argv:
            with suppress(ModuleNotFoundError):
                return _carried("system.pauses").pausing(self._pause)
        return nullcontext()

    def _pause(self) -> None:
        if time.monotonic() - self._paused_at >= _SECONDS_BETWEEN_PAUSES:
            self._send((_PAUSED, None))
            word = self.answer_until(_GO_ON, _GIVE_UP)
            self._paused_at = time.monotonic()
            if word == _GIVE_UP:
                raise CancelledError

    def _request(self) -> Any:
        try:
            return pickle.load(sys.stdin.buffer)
        except EOFError:
            sys.exit()

    def _send(self, reply: tuple[str | None, Any]) -> None:
        try:
            pickle.dump(reply, self._replies)
            self._replies.flush()
        except BrokenPipeError:
            sys.exit()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        _Answerer(replies).answer_until()


class _Format1Chain:
    """What `Chain` offers, from the modules of a version of format 1."""

    def __init__(self, manifest: Path, version: str, device: str = "auto", store: Path | None = None, **_: Any) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._chain = _carried("checking.chain").Chain(manifest, version)
        if store or device != "auto":
            settings = _carried("inference.settings").RuntimeSettings(device=device)
            runtime = _carried("inference.remembering").RememberingRuntime.choose(settings, exact=True, store=store)
            described = _carried("checking.manifest").Manifest.read(manifest)
            self._chain._parts = _carried("checking.findings").Parts(manifest.parent, described, runtime)

    def identity(self) -> list[str]:
        return list(_carried("checking.chain").identity(self._chain))

    def answer(self, claims: Sequence[str], documents: Sequence[Any], fields: Sequence[str]) -> list[dict[str, Any]]:
        claims = [" ".join(claim.split()) for claim in claims]
        given = [[_carried("records").Document(*document) for document in of_claim] for of_claim in documents]
        parts, findings = self._chain._parts, _carried("checking.findings").Findings
        checker_alone = copy(parts)
        checker_alone.settings = {name: values for name, values in parts.settings.items() if name != "shorten"}
        with _carried("inference.remembering").remembering():
            found = findings(parts, claims, given)
            columns = {
                name: findings(checker_alone, claims, given).rating
                if name == "checker_rating"
                else getattr(found, name)
                for name in fields
            }
        return [{name: column[row] for name, column in columns.items()} for row in range(len(claims))]

    def predict(self, rows: Sequence[Any]) -> list[dict[str, Any]]:
        request_of, results = _carried("checking.requests").row_request, _carried("checking.chain").results
        requests = [request_of(row, number, f"row {number}") for number, row in enumerate(rows, 1)]
        return [
            result for batch in _carried("checking.pacing").paced(requests) for result in results(self._chain, batch)
        ]

    def embed(self, texts: Sequence[str]) -> Any:
        return self._chain._parts.encoder.embed(texts)


def _carried(module: str) -> Any:
    return import_module(f"claimline.{module}")


if __name__ == "__main__":
    _serve()
