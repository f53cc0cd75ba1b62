"""Run real programs, and edit their files, as a user would."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from pathlib import Path

import psutil
from ruamel.yaml import YAML

CHECKOUT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def run(*command, cwd, code=0, **variables):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | variables
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True, timeout=2400
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def linked_copy(workspace, target):
    def link_if_large(source, copy):
        (os.link if source.endswith(".safetensors") or "/cache/files/" in source else shutil.copy2)(source, copy)

    return shutil.copytree(str(workspace), target, copy_function=link_if_large)


def set_params(workspace, **sections):
    yaml, path = YAML(), workspace / "params.yaml"
    params = yaml.load(path)
    for section, values in sections.items():
        params.setdefault(section, {}).update(values)
    yaml.dump(params, path)


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)
    return found


@contextmanager
def running(*command, log, cwd=None, **variables):
    """A server, which is ended with its children."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | variables
    with log.open("a") as output:
        process = psutil.Popen(list(map(str, command)), cwd=cwd, env=environment, stdout=output, stderr=output)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def llm_server(model, log):
    """A real server with OpenAI's interface, far lighter than vLLM's."""
    port = free_port()
    command = [BIN / "transformers", "serve", model, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 180
            while not listens(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
