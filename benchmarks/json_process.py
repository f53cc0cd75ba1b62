"""A Python process that answers each line of JSON with one, on as many threads as this one has."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from benchmarks.contest import Unavailable


class JsonProcess:
    """It starts on the first call. If it is lost, as for want of memory, the next call starts another."""

    def __init__(
        self, command: Sequence[Any], log: Path, variables: Mapping[str, str], first_on_path: Sequence[Path] = ()
    ) -> None:
        path = os.pathsep.join(map(str, [*first_on_path, Path(__file__).parents[1]]))
        self._variables = {"OMP_NUM_THREADS": str(torch.get_num_threads()), "PYTHONPATH": path, **variables}
        self._command, self._log = command, log
        self._process: subprocess.Popen[str] | None = None

    def call(self, *request: object) -> Any:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            status, said = process.wait(), self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            self.close()
            raise Unavailable(f"its process ended with status {status}: {said}")
        answer = json.loads(line)
        if "error" in answer:
            raise Unavailable(answer["error"])
        return answer["value"]

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()

    def _start(self) -> subprocess.Popen[str]:
        pipe, environment = subprocess.PIPE, os.environ | self._variables
        with self._log.open("w") as log:
            return subprocess.Popen(self._command, env=environment, stdin=pipe, stdout=pipe, stderr=log, text=True)
