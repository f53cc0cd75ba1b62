"""The paper's back end: AllenNLP's role labeller and constituency parser, in a worker process."""

import json
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from claimline.errors import ClaimlineError
from claimline.inference.runtime import Runtime
from claimline.methods.editing.parsing import allennlp_worker
from claimline.methods.editing.parsing.allennlp_environment import worker_python
from claimline.system.digests import file_digest
from claimline.system.fingerprints import fingerprint
from claimline.text.parses import Parse, Words, as_roles

ARCHIVES = ("roles.tar.gz", "constituents.tar.gz")


class AllenNlp:
    """The environment must be there now. The worker starts on first use, and ends with this object."""

    def __init__(self, folder: Path, runtime: Runtime, timeout: float) -> None:
        self._archives = [(folder / name).absolute() for name in ARCHIVES]
        self._runtime, self._timeout = runtime, timeout
        worker_python()

    def parse(self, sentences: Sequence[Words], label: str | None = None) -> list[Parse]:
        return self._runtime.map(
            self._parse, sentences, identity=lambda: self._identity, batch_characters=3000, label=label
        )

    def _parse(self, sentences: list[Words]) -> list[Parse]:
        if self._worker.process.poll() is not None:
            del self._worker
        found = json.loads(self._worker.ask(json.dumps(sentences), self._timeout))
        return [
            Parse(
                words,
                reply["tags"],
                [(start, end) for start, end in reply["constituents"]],
                [list(as_roles(tags)) for tags in reply["frames"]],
            )
            for words, reply in zip(sentences, found, strict=True)
        ]

    @cached_property
    def _worker(self) -> "_Worker":
        return _Worker([worker_python(), "-I", Path(allennlp_worker.__file__), *self._archives])

    @cached_property
    def _identity(self) -> list[str]:
        return [*map(file_digest, self._archives), fingerprint(__name__)]


class _Worker:
    def __init__(self, command: list[Path | str]) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the process
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log)
        weakref.finalize(self, _end, self.process)

    def ask(self, line: str, timeout: float) -> bytes:
        assert self.process.stdin and self.process.stdout
        overdue = threading.Timer(timeout, self.process.kill)
        overdue.start()
        try:
            with suppress(BrokenPipeError):
                self.process.stdin.write(line.encode() + b"\n")
                self.process.stdin.flush()
            if (reply := self.process.stdout.readline()).endswith(b"\n"):
                return reply
            code = self.process.wait()
            overdue.join(0.5)
            if not overdue.is_alive():
                raise ClaimlineError(
                    f"The AllenNLP worker gave no answer in {timeout:g} seconds, and was stopped. "
                    "If the machine is only slow, raise train_tagger.timeout in params.yaml."
                )
        finally:
            overdue.cancel()
        self._log.seek(0)
        *_, last = ["nothing", *self._log.read().decode(errors="replace").strip().splitlines()]
        ending = f"was killed by signal {-code}, perhaps for lack of memory" if code < 0 else f"ended with code {code}"
        raise ClaimlineError(
            f"The AllenNLP worker {ending}. It last said: {last[:300]}\n"
            "Check the archives under train_tagger in params.yaml, and the environment that `claimline allennlp` made."
        )


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.communicate()
