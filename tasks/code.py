"""How a stage depends on its code, installed or not: through a file that holds the code's fingerprint."""

from collections.abc import Iterable
from pathlib import Path

from claimline.fingerprints import fingerprint
from claimline.writing import write_if_changed

STORE = Path(".claimline")
FAILURE_VARIABLE = "CLAIMLINE_FAILURE_FILE"
"""Names the file in which a stage leaves its error for the flow, since DVC passes on neither message nor exit code."""


def module_of(stage: str) -> str:
    return f"claimline.tasks.{stage}"


def write_fingerprints(workspace: Path, stages: Iterable[str]) -> None:
    for stage in stages:
        write_if_changed(workspace / STORE / "code" / stage, fingerprint(module_of(stage)) + "\n")
