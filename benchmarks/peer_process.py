"""The peers that need other versions of Claimline's libraries, in a process of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.contest import Engine, Run, Timed, Unavailable
from benchmarks.json_process import JsonProcess
from benchmarks.machine import has_bfloat16
from claimline.inference.models.files import model_digest
from claimline.system.digests import digest

# OpenVINO, NNCF and ONNX Runtime report their use to their makers unless they are told not to.
_OFFLINE = {"HF_HUB_OFFLINE": "1", "OPENVINO_TELEMETRY_OPTOUT": "1", "NNCF_CI": "1", "ORT_DISABLE_TELEMETRY": "1"}
_SHAPING_EXPORTS = [Path(__file__).with_name("peers") / name for name in ("requirements.txt", "exports.py")]


class PeerProcess(JsonProcess):
    def __init__(self, python: Path, log: Path, exports: Path) -> None:
        super().__init__([python.absolute(), "-m", "benchmarks.peers.worker"], log, _OFFLINE)
        self._python, self._exports = python, exports

    def call(self, *request: object) -> Any:
        if not self._python.is_file():
            raise Unavailable(f"{self._python} does not exist; `make bench` builds the peers' environment")
        return super().call(*request)

    def cross_encoders(self, folder: Path, max_tokens: int) -> dict[str, Engine]:
        """sentence-transformers, on each of its back ends."""
        exports = self._exports / digest(model_digest(folder), [path.read_text() for path in _SHAPING_EXPORTS])[:16]

        @contextmanager
        def loaded(backend: str, numbers: str) -> Iterator[Run]:
            self.call("load", str(folder), str(exports), max_tokens, backend, numbers)
            try:
                yield lambda pairs, batch_size: Timed(*self.call("label", pairs, batch_size))
            finally:
                self.call("unload")

        narrow = ["bfloat16"] * has_bfloat16()
        kinds = {"torch": ["float32", *narrow], "onnx": ["float32", "int8"], "openvino": ["float32", *narrow, "int8"]}
        return {
            f"sentence-transformers {backend} {numbers}": partial(loaded, backend, numbers)
            for backend in kinds
            for numbers in kinds[backend]
        }
