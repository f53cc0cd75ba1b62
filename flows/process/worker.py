"""The process in which a run's stages are carried out, one after another, so that they import their libraries once."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from claimline.errors import ClaimlineError, InputError, TransientError
from claimline.tasks.support.code import WORKER_FLAG, graph_file

_KINDS = {kind.__name__: kind for kind in (InputError, TransientError)}
# A long stage leaves a large heap with holes. Even if those are given back, the next stage spreads over them again.
LONGEST_SECONDS, MOST_BYTES_KEPT = 120, 3 << 29


class Worker:
    def __init__(self, workspace: Path, expected: Sequence[str]) -> None:
        """`expected` are the stages that may run."""
        self._workspace, self._expected = workspace, expected
        self._process: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        """It imports while the caller starts its servers."""
        if self._expected:
            self._process = self._start(*self._expected)
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def run(self, name: str) -> None:
        """A process in which a stage has failed is not used again."""
        self._process = process = self._process or self._start()
        started = time.monotonic()
        try:
            self._ask(process, name)
        except BaseException:
            self.end()
            raise
        kept = psutil.Process(process.pid).memory_info().rss
        if kept > MOST_BYTES_KEPT or time.monotonic() - started > LONGEST_SECONDS:
            self.end()

    def end(self) -> None:
        """With its children. A stage that has answered has nothing left to write."""
        process, self._process = self._process, None
        if process is not None:
            with suppress(psutil.NoSuchProcess):
                for each in [parent := psutil.Process(process.pid), *parent.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.communicate()

    def _start(self, *expected: str) -> "subprocess.Popen[str]":
        command, pipe = [sys.executable, "-m", "claimline.tasks", WORKER_FLAG, *expected], subprocess.PIPE
        return subprocess.Popen(command, cwd=self._workspace, stdin=pipe, stdout=pipe, text=True)

    def _ask(self, process: "subprocess.Popen[str]", name: str) -> None:
        assert process.stdin is not None and process.stdout is not None
        with suppress(BrokenPipeError):
            print(name, file=process.stdin, flush=True)
        if not (answer := process.stdout.readline()):
            # Long enough for it to print a traceback.
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            raise ClaimlineError(
                f"{name} stopped without a message. It may have run out of memory or disk space.\nRun again to resume, "
                f"or run `dvc repro --single-item {graph_file(name).as_posix()}:{name}` in {self._workspace}."
            )
        if failure := json.loads(answer):
            raise _KINDS.get(failure["kind"], ClaimlineError)(f"{name}: {failure['message']}")
