"""Reproduce one stage with DVC, which checks its inputs, and keeps or restores its outputs."""

import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dvc.exceptions import ReproductionError
from dvc.stage import run as dvc_commands

from claimline.errors import FULL_DISK, ClaimlineError
from claimline.flows.dvc.graph import open_repo
from claimline.flows.process.worker import Worker
from claimline.tasks.support.code import graph_file

_FULL_BYTES = 1 << 20


def reproduce(workspace: Path, name: str, worker: Worker, *, force: bool = False) -> None:
    """The stage's usual command goes to the worker. One that the user has changed gets a shell."""
    in_shell = dvc_commands._run

    def run_command(executable: str | None, command: str, *, env: dict[str, str], **options: Any) -> None:
        if command == f"python -m claimline.tasks {name}":
            worker.run(name)
        else:
            # Its `python` must be the one that has Claimline, and some shells read start-up files that reorder PATH.
            path = os.pathsep.join([str(Path(sys.executable).parent), env.get("PATH", os.defpath)])
            in_shell(
                executable and "/bin/sh",
                command,
                env=env | {"PATH": path},
                stdin=subprocess.DEVNULL,
                stdout=2,
                **options,
            )

    # DVC's run cache takes paths from the current folder.
    with chdir(workspace), open_repo(workspace, wait=True) as repo, patch.object(dvc_commands, "_run", run_command):
        try:
            repo.reproduce([f"{graph_file(name).as_posix()}:{name}"], single_item=True, force=force)
        except ReproductionError as error:
            if shutil.disk_usage(workspace).free < _FULL_BYTES:
                raise ClaimlineError(f"{name}: {FULL_DISK}") from None
            if isinstance(cause := error.__cause__ or error, ClaimlineError):
                raise cause from None
            raise ClaimlineError(f"{name}: {cause}\nCorrect that, and run again to resume.") from None
