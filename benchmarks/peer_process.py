"""The peers that need other versions of Claimline's libraries, in a process of their own."""

import json
import os
import subprocess
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from benchmarks.contest import Peer, Timed, Unavailable
from benchmarks.machine import has_bfloat16


class PeerProcess:
    def __init__(self, python: Path, scratch: Path, stack: ExitStack) -> None:
        self.python, self.scratch, self.stack = python, scratch, stack

    def sentence_transformers(self, task: str, folder: Path, max_tokens: int) -> dict[str, Peer]:
        def run(backend: str, items: list[Any], batch_size: int) -> Timed:
            return Timed(*self.call("run", task, str(folder), max_tokens, backend, items, batch_size))

        backends = ["torch", *(["torch-bfloat16"] if has_bfloat16() else []), "onnx", "onnx-int8"]
        return {f"sentence-transformers {each}": partial(run, each) for each in backends}

    def call(self, *request: object) -> Any:
        process = self._process
        assert process.stdin and process.stdout
        if process.poll() is None:
            print(json.dumps(request), file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            said = (self.scratch / "peers.log").read_text().strip().rpartition("\n")[2]
            raise Unavailable(f"the peers' process ended with status {process.wait()}: {said}")
        answer = json.loads(line)
        if "error" in answer:
            raise Unavailable(answer["error"])
        return answer["value"]

    @cached_property
    def _process(self) -> subprocess.Popen[str]:
        if not self.python.is_file():
            raise Unavailable(f"{self.python} does not exist; `make bench` builds the peers' environment")
        process = subprocess.Popen(
            [self.python.absolute(), "-m", "benchmarks.peers.worker", self.scratch],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"OMP_NUM_THREADS": str(torch.get_num_threads()), "HF_HUB_OFFLINE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.stack.enter_context((self.scratch / "peers.log").open("w")),
            text=True,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process
