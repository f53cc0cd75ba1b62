"""How a stage depends on its code, installed or not: through a file that holds the code's fingerprint."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from claimline.corpora.support.corpus import corpus_module
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest, file_digest
from claimline.system.fingerprints import fingerprint
from claimline.text.yaml import read_yaml

STORE = Path(".claimline")
WORKER_FLAG = "--worker"
DASK_VARIABLE = "CLAIMLINE_DASK"
"""Names a Dask scheduler. It is no parameter, since where a row is computed does not change the result."""
STUDY = "study"
"""The folder of the second graph, and the first word of each of its stages."""
GRAPHS = (Path("dvc.yaml"), Path(STUDY, "dvc.yaml"))
_SOURCE = re.compile(r"\$\{sources\.(\w+)\}")


def in_study(stage: str) -> bool:
    return stage.startswith(f"{STUDY}_")


def graph_file(stage: str) -> Path:
    return GRAPHS[in_study(stage)]


def gate_record(stage: str) -> str:
    return f"reports/{STUDY}/gates/{stage}.json" if in_study(stage) else f"reports/gates/{stage}.json"


def module_of(stage: str) -> str:
    return f"claimline.tasks.{stage.replace('_', '.', 1) if in_study(stage) else stage}"


def sources_of(declared: Mapping[str, Any]) -> list[str]:
    """The corpora among the inputs that a stage declares."""
    return [found[1] for path in declared.get("deps", ()) if (found := _SOURCE.fullmatch(path))]


def write_fingerprints(workspace: Path, stages: Mapping[str, Any]) -> None:
    """`stages` are as a graph declares them. One that reads a corpus depends on that corpus's module.

    DVC knows a pretrained model by its name alone, so the files of one that is a folder count as code.
    """
    folders, digest_of = model_folders(workspace), cache(_files_digest)
    for name, declared in stages.items():
        if (file := STORE / "code" / name).as_posix() in declared.get("deps", ()):
            code = fingerprint(module_of(name), *map(corpus_module, sources_of(declared)))
            models = [digest_of(folders[key]) for key in declared.get("params", ()) if key in folders]
            write_if_changed(workspace / file, (digest(code, models) if models else code) + "\n")


def model_folders(workspace: Path) -> dict[str, Path]:
    """By their parameters, such as `models.reader`."""
    names = read_yaml(workspace / "params.yaml").get("models") or {}
    places = {f"models.{role}": workspace / Path(name).expanduser() for role, name in names.items() if name}
    return {key: place for key, place in places.items() if place.is_dir()}


def _files_digest(folder: Path) -> str:
    return digest({path.name: file_digest(path) for path in folder.iterdir() if path.is_file()})
