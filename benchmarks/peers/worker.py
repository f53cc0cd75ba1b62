"""Answers each line of JSON with one."""

import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.peers.gguf_file import write_gguf
from benchmarks.peers.sentence_models import SentenceModels


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("sentence-transformers", "transformers", "torch", "onnxruntime")}


def main() -> None:
    calls: dict[str, Any] = {"run": SentenceModels(Path(sys.argv[1])).run, "gguf": write_gguf, "versions": versions}
    # The libraries print as they export.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            answer = {"value": calls[name](*arguments)}
        except Exception as error:  # noqa: BLE001 - one peer's failure goes in the report, and the others still run
            answer = {"error": f"{type(error).__name__}: {error}"[:300]}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
