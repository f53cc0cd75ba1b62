"""Prefect's settings, which it reads when it is imported, and the servers that a command starts on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from filelock import FileLock

from claimline.errors import ClaimlineError
from claimline.system.atomic_files import remove
from claimline.system.environment import set_defaults
from claimline.tasks.support.code import STORE

HOST = "127.0.0.1"
PREFECT_PORT, MLFLOW_PORT = 4200, 5000
SCHEDULE_ADDRESS = STORE / "schedule.address"

_START_SECONDS = 180


def configure_prefect(workspace: Path) -> None:
    """Without PREFECT_API_URL, a run starts and stops its own server, on loopback, stored in the workspace."""
    set_defaults(
        {
            "PREFECT_HOME": str(workspace / STORE / "prefect"),
            "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
            # A new database takes about as long as the default limit.
            "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": str(_START_SECONDS),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
        }
    )


@contextmanager
def making_database(workspace: Path) -> Iterator[None]:
    """Around a server's start. A first start that was killed leaves a database which Prefect cannot finish."""
    home = workspace / STORE / "prefect"
    unfinished = home / "unfinished"
    with FileLock(workspace / STORE / "prefect.lock"):
        if unfinished.exists():
            remove(home)
        if not (home / "prefect.db").exists():
            home.mkdir(exist_ok=True)
            unfinished.touch()
        yield
        unfinished.unlink(missing_ok=True)


@contextmanager
def prefect_server(workspace: Path) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    """A real one, which fires schedules and has pages."""
    port = free_port(PREFECT_PORT)
    url = f"http://{HOST}:{port}"
    command = ["-m", "prefect", "server", "start", "--host", HOST, "--port", str(port)]
    variables = {
        "PREFECT_API_URL": f"{url}/api",
        # By default any site's page may call it, and so start a run or change the deployment.
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": url,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(workspace / STORE / "prefect" / f"pages-{port}"),
    }
    log = workspace / STORE / f"prefect-{port}.log"
    with ExitStack() as running:
        with making_database(workspace):
            process = running.enter_context(started(command, variables, log))
            await_answer(process, f"{url}/api/health", log)
        yield url, process


@contextmanager
def mlflow_server(workspace: Path, database: str) -> Iterator[str]:
    port = free_port(MLFLOW_PORT)
    command = ["-m", "mlflow", "server", "--host", HOST, "--port", str(port), "--workers", "1", "--no-serve-artifacts"]
    # The address may hold a password, which must not show in a list of processes.
    variables = {"MLFLOW_BACKEND_STORE_URI": database, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with started(command, variables, log := workspace / STORE / f"mlflow-{port}.log") as process:
        await_answer(process, f"http://{HOST}:{port}/health", log)
        yield f"http://{HOST}:{port}"


def free_port(preferred: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, preferred))
        except OSError:
            probe.bind((HOST, 0))
        return probe.getsockname()[1]


@contextmanager
def started(arguments: Sequence[str], variables: Mapping[str, str], log: Path) -> Iterator["subprocess.Popen[bytes]"]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            env=os.environ | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=log.parent,
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
            for each in family:
                each.terminate()
            for each in psutil.wait_procs(family, timeout=10)[1]:
                each.kill()


def await_answer(process: "subprocess.Popen[bytes]", url: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not answers(url):
        if process.poll() is not None or time.monotonic() > deadline:
            raise ClaimlineError(f"The server for {url} did not start. {log} says why.")
        time.sleep(0.3)


def answers(url: str) -> bool:
    try:
        return httpx.get(url, timeout=5, trust_env=False).is_success
    except httpx.HTTPError:
        return False
