"""One command at a time changes a workspace. The system frees the lock when its holder dies."""

import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from claimline.errors import InputError, TransientError
from claimline.flows.process.orphans import end_orphans
from claimline.system.atomic_files import remove
from claimline.tasks.support.code import GRAPHS, STORE
from claimline.text.yaml import read_yaml


def require_workspace(workspace: Path) -> None:
    if not (workspace / "params.yaml").is_file() or not (workspace / ".dvc").is_dir():
        raise InputError(f"{workspace} is not a workspace. Name one with -C, or make one with `claimline init DIR`.")


@contextmanager
def exclusive(workspace: Path, command: str, *, wait: bool = False) -> Iterator[None]:
    """Holds the workspace, and clears away what a killed command left in it."""
    with holding(workspace, "run", command, wait=wait):
        _clear_remains(workspace)
        yield


@contextmanager
def holding(workspace: Path, name: str, command: str, *, wait: bool = False) -> Iterator[None]:
    require_workspace(workspace)
    lock, holder = FileLock(workspace / STORE / f"{name}.lock"), workspace / STORE / f"{name}.holder"
    try:
        # Long enough for a holder that started at the same moment to write its name.
        lock.acquire(timeout=1)
    except Timeout:
        held = f"{workspace} is held by {holder.read_text() if holder.is_file() else 'another command'}."
        if not wait:
            raise TransientError(f"{held} Wait for it to end.") from None
        print(f"{held} Waiting.", file=sys.stderr)
        lock.acquire()
    try:
        since = f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %Z}"
        # `prune` must get the lock on a full disk too.
        with suppress(OSError):
            holder.write_text(f"`claimline {command}`, process {os.getpid()} on {socket.gethostname()}, since {since}")
        end_orphans(name, workspace)
        yield
    finally:
        holder.unlink(missing_ok=True)
        lock.release()


def _clear_remains(workspace: Path) -> None:
    if not _dvc_is_running(workspace):
        for path in (workspace / ".dvc/tmp/rwlock", workspace / STORE / "staging"):
            remove(path)
    for pattern in (".mlflow.db.*.partial*", f"{STORE}/checkpoints/.*.partial", ".dvc/cache/files/md5/*/*.tmp"):
        for path in workspace.glob(pattern):
            remove(path)
    for lock in (workspace / graph.with_suffix(".lock") for graph in GRAPHS):
        if lock.is_file() and not _is_whole(lock):
            lock.replace(lock.with_suffix(".lock.damaged"))
            print(f"Warning: {lock} was damaged. It is made again from DVC's run cache.", file=sys.stderr)


def _dvc_is_running(workspace: Path) -> bool:
    """DVC trusts any process id in its lock, and in a restarted container the same ids come round again."""
    with suppress(OSError, ValueError):
        held = json.loads((workspace / ".dvc/tmp/rwlock").read_bytes())
        for writer in held.get("write", {}).values():
            with suppress(psutil.Error):
                process = psutil.Process(writer["pid"])
                if "dvc" in " ".join(process.cmdline()) and Path(process.cwd()).is_relative_to(workspace):
                    return True
    return False


def _is_whole(lock: Path) -> bool:
    """DVC writes this file in place, so a kill or a full disk can cut it short."""
    try:
        stages = read_yaml(lock)["stages"].values()
        return all("md5" in entry and "size" in entry for stage in stages for entry in (*stage["deps"], *stage["outs"]))
    except (InputError, KeyError, TypeError, AttributeError):
        return False
