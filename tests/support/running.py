"""`claimline serve` as a user starts it, and a browser to open it in."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from programs import BIN


def copy_registry(workspace, folder):
    """The copy has its own versions and aliases, and reads the original's artifacts."""
    return f"sqlite:///{shutil.copy(workspace / 'mlflow.db', folder)}"


@contextmanager
def claimline_server(folder, *options, token="", program=(BIN / "claimline",), **variables):
    log = folder / "server.log"
    command = [*program, "serve", "--port", "0", "--json", *options]
    environment = os.environ | {"CLAIMLINE_TOKEN": token} | variables
    with (
        log.open("a") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            started = process.stdout.readline()
            assert started, log.read_text()
            url, headers = json.loads(started)["url"], {"Authorization": f"Bearer {token}"} if token else {}
            with httpx.Client(base_url=url, headers=headers, timeout=300, trust_env=False) as client:
                yield SimpleNamespace(url=url, client=client, folder=folder, log=log, process=process)
        finally:
            process.kill()


def scripted_server(folder, *options, token=""):
    program = (sys.executable, Path(__file__).with_name("scripted_desk.py"))
    return claimline_server(folder, *options, token=token, program=program, XDG_CACHE_HOME=str(folder / "cache"))


@contextmanager
def chromium(seconds=90):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=seconds * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
