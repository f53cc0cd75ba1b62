"""Reproduce one stage with DVC, which checks its inputs, and keeps or restores its outputs."""

import os
import shutil
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException
from dvc.repo import lock_repo
from dvc.stage.cache import RunCacheNotFoundError
from dvc.stage.decorators import rwlocked, unlocked_repo
from dvc.stage.exceptions import StageCmdFailedError

from claimline.errors import FULL_DISK, ClaimlineError
from claimline.flows.dvc.graph import open_repo
from claimline.flows.process.worker import Worker
from claimline.tasks.support.code import graph_file

_FULL_BYTES = 1 << 20


def reproduce(workspace: Path, name: str, worker: Worker, *, force: bool = False) -> None:
    """The steps of `dvc repro --single-item`, but that the stage's usual command goes to the worker."""
    target = f"{graph_file(name).as_posix()}:{name}"
    # DVC's run cache takes paths from the current folder.
    with chdir(workspace), open_repo(workspace, wait=True) as repo, lock_repo(repo):
        try:
            stage = repo.stage.get_target(target)
            if force or stage.changed():
                if not stage.frozen:
                    stage.remove_outs(ignore_remove=False, force=False)
                    _make_outputs(stage, worker, force=force)
                stage.save(run_cache=all(out.use_cache or out.is_metric or out.is_plot for out in stage.outs))
                stage.commit()
                stage.dump(update_pipeline=False)
        except (ClaimlineError, DvcException, OSError) as error:
            if shutil.disk_usage(workspace).free < _FULL_BYTES:
                raise ClaimlineError(f"{name}: {FULL_DISK}") from None
            if isinstance(error, ClaimlineError):
                raise
            raise ClaimlineError(f"{name}: {error}\nCorrect that, and run again to resume.") from None


@rwlocked(read=["deps"], write=["outs"])
def _make_outputs(stage: Any, worker: Worker, *, force: bool) -> None:
    if not force:
        with suppress(RunCacheNotFoundError):
            stage.repo.stage_cache.restore(stage)
            return
    # Refuses a missing input before the work, and not after it.
    stage.save_deps()
    _run_commands(stage, worker)


@unlocked_repo
def _run_commands(stage: Any, worker: Worker) -> None:
    for command in stage.cmd.splitlines() if isinstance(stage.cmd, str) else stage.cmd:
        if command == f"python -m claimline.tasks {stage.name}":
            worker.run(stage.name)
        else:
            # The user has changed it. Its `python` must be the one that has Claimline.
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
            variables = os.environ | {"PATH": path, "DVC_ROOT": stage.repo.root_dir, "DVC_STAGE": stage.addressing}
            done = subprocess.run(
                command, shell=True, cwd=stage.wdir, env=variables, stdin=subprocess.DEVNULL, stdout=2
            )
            if done.returncode:
                raise StageCmdFailedError(command, done.returncode)
