"""Run one stage through DVC's own command."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from claimline.errors import FULL_DISK, ClaimlineError, InputError, PassingError
from claimline.tasks.code import FAILURE_VARIABLE, STORE, graph_file

_KINDS = {kind.__name__: kind for kind in (InputError, PassingError)}
_FULL_BYTES = 1 << 20


def reproduce(workspace: Path, name: str, *, force: bool = False) -> None:
    failure = workspace / STORE / "failure.json"
    failure.unlink(missing_ok=True)
    # dvc.yaml says `python`, which must be the one that has Claimline, even if its environment is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    target = f"{graph_file(name).as_posix()}:{name}"
    command = [sys.executable, "-m", "dvc", "--wait-for-lock", "repro", "--quiet", "--single-item", target]
    command += ["--force"] * force
    environment = os.environ | {"PATH": path, FAILURE_VARIABLE: str(failure)}
    # DVC runs a stage in $SHELL, and some shells read start-up files that reorder PATH.
    environment.pop("SHELL", None)
    with subprocess.Popen(command, cwd=workspace, env=environment, stdin=subprocess.DEVNULL, stdout=2) as process:
        try:
            process.wait()
        except BaseException:
            _end_with_children(process.pid)
            raise
    if process.returncode and shutil.disk_usage(workspace).free < _FULL_BYTES:
        raise ClaimlineError(f"{name}: {FULL_DISK}")
    if failure.is_file():
        reported = json.loads(failure.read_bytes())
        raise _KINDS.get(reported["kind"], ClaimlineError)(f"{name}: {reported['message']}")
    if process.returncode:
        raise ClaimlineError(
            f"{name} stopped without a message. It may have run out of memory or disk space.\n"
            f"Run again to resume, or run `dvc repro --single-item {target}` in {workspace} for DVC's own account."
        )


def _end_with_children(pid: int) -> None:
    """DVC leaves its stage running when it is killed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
