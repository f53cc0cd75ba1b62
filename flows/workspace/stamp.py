"""The record by which a run sees that it has nothing to do, before it imports DVC, MLflow or Prefect."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from claimline.flows.listeners import has_listeners
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest
from claimline.system.file_signatures import signature_of
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support.code import STORE

STAMP = STORE / "stamp.json"


@dataclass(frozen=True)
class Stamp:
    call: str
    paths: list[str]
    signature: str
    """Of the paths, when a run was known to have nothing to do."""
    summary: dict[str, Any]
    registry: str

    def write(self, workspace: Path) -> None:
        write_if_changed(workspace / STAMP, json.dumps(asdict(self)))


def call_of(workspace: Path, targets: Sequence[str], registry: str | None) -> str:
    """What is asked, and of which code and libraries. Taken first, since they may change during the run."""
    address = registry or os.environ.get("MLFLOW_TRACKING_URI") or str(workspace)
    file = address.removeprefix("sqlite:///")
    database = "" if "://" in file else str(Path(file).expanduser().resolve())
    code = signature_of([PACKAGE], without="__pycache__").digest
    # Their names hold their versions, and are far quicker to list than importlib.metadata is to ask.
    libraries = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return digest(str(workspace), list(targets), address, database, code, libraries, sys.prefix, sys.version)


def standing_stamp(workspace: Path, call: str) -> Stamp | None:
    """None unless the same call left it, and no file that it covers has changed since."""
    try:
        stamp = Stamp(**json.loads((workspace / STAMP).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    stands = stamp.call == call and not has_listeners() and signature_of(stamp.paths).digest == stamp.signature
    return stamp if stands else None
