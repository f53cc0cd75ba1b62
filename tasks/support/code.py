"""How a stage depends on its code, installed or not: through a file that holds the code's fingerprint."""

from collections.abc import Iterable
from pathlib import Path

from claimline.system.atomic_files import write_if_changed
from claimline.system.fingerprints import fingerprint

STORE = Path(".claimline")
WORKER_FLAG = "--worker"
DASK_VARIABLE = "CLAIMLINE_DASK"
"""Names a Dask scheduler. It is no parameter, since where a row is computed does not change the result."""
STUDY = "study"
"""The folder of the second graph, and the first word of each of its stages."""
GRAPHS = (Path("dvc.yaml"), Path(STUDY, "dvc.yaml"))


def in_study(stage: str) -> bool:
    return stage.startswith(f"{STUDY}_")


def graph_file(stage: str) -> Path:
    return GRAPHS[in_study(stage)]


def gate_record(stage: str) -> str:
    return f"reports/{STUDY}/gates/{stage}.json" if in_study(stage) else f"reports/gates/{stage}.json"


def module_of(stage: str) -> str:
    return f"claimline.tasks.{stage.replace('_', '.', 1) if in_study(stage) else stage}"


def write_fingerprints(workspace: Path, stages: Iterable[str]) -> None:
    for stage in stages:
        write_if_changed(workspace / STORE / "code" / stage, fingerprint(module_of(stage)) + "\n")
