"""No process outlives the command that started it, even if that is killed outright.

Every child inherits a mark in its environment. A watcher waits on a pipe that closes when the command ends, and then
ends whatever bears the mark.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

_MARK = "CLAIMLINE_STARTED_BY"


@contextmanager
def tethered(command: str, workspace: Path) -> Iterator[None]:
    """Marks the processes that start within the block. One that starts after it, such as a browser, is the user's."""
    outer, mark = os.environ.get(_MARK), f"{command}:{workspace}:{os.getpid()}"
    _watcher(mark)
    os.environ[_MARK] = mark
    try:
        yield
    finally:
        del os.environ[_MARK]
        os.environ.update({_MARK: outer} if outer else {})


@cache
def _watcher(mark: str) -> "subprocess.Popen[bytes]":
    """It bears no mark, and has its own session, so that it outlasts whatever ends the command."""
    return subprocess.Popen(
        [sys.executable, "-m", __name__, mark],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name != _MARK},
        start_new_session=True,
    )


def end_orphans(command: str, workspace: Path) -> None:
    """For the holder of the command's lock, in case the last holder's watcher was killed with it."""
    ours = f"{command}:{workspace}:{os.getpid()}"
    _end(lambda mark: mark != ours and mark.rpartition(":")[0] == ours.rpartition(":")[0])


def _end(is_orphan: Callable[[str], bool]) -> None:
    """Until none is left, since one may start another as it is found."""
    ended: set[psutil.Process] = set()
    while found := {each for each in psutil.process_iter() if is_orphan(_mark_of(each))} - ended:
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        ended |= found


def _mark_of(process: psutil.Process) -> str:
    try:
        return "" if process.pid == os.getpid() else process.environ().get(_MARK, "")
    except (psutil.Error, OSError):
        return ""


if __name__ == "__main__":
    sys.stdin.read()
    _end(sys.argv[1].__eq__)
