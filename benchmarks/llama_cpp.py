"""llama.cpp's server, on loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

import httpx
import torch

from benchmarks.contest import Timed, Unavailable, timed

_START_SECONDS = 120


def program() -> str:
    if found := shutil.which("llama-server"):
        return found
    raise Unavailable("llama-server is not on PATH; build llama.cpp, or install conda-forge's slower build")


def build() -> dict[str, str | None]:
    """Its version and its instruction sets. It names them as it starts, so it is started with a model that is empty."""
    version = re.search(r"^version: (.+)", _said("--version"), re.MULTILINE)
    started = _said("--offline", "--host", "127.0.0.1", "--port", str(_free_port()), "--model", os.devnull)
    instructions = re.search(r"system_info: .*CPU : (.+) \|", started)
    if instructions and "AVX2" not in instructions[1] and torch.cpu.get_capabilities().get("avx2"):
        print(
            f"{program()} was built without AVX2, as conda-forge's is, and so understates llama.cpp's speed.\n"
            "Put a build for this processor first on PATH.",
            file=sys.stderr,
        )
    return {"version": version and version[1], "instructions": instructions and instructions[1]}


def complete(model: Path, prompts: list[list[int]], max_tokens: int, slots: int) -> Timed:
    """A new server each time, so that its prompt cache holds the chat template but no earlier trial's prompts."""
    with _server(model, slots, max(map(len, prompts)) + max_tokens + 1) as client, ThreadPoolExecutor(slots) as pool:

        def ask(prompt: list[int], tokens: int = max_tokens, slot: int = -1) -> list[int]:
            greedy = {"temperature": 0, "top_k": 1, "samplers": ["top_k"]}
            request = {"prompt": prompt, "n_predict": tokens, "id_slot": slot, "cache_prompt": True}
            answer = client.post("/completion", json=request | greedy | {"return_tokens": True})
            return answer.raise_for_status().json()["tokens"]

        template = [column[0] for column in takewhile(lambda each: len(set(each)) == 1, zip(*prompts, strict=False))]
        list(pool.map(lambda slot: ask(template or prompts[0][:1], 1, slot), range(slots)))
        return timed(lambda: list(pool.map(ask, prompts)))


@contextmanager
def _server(model: Path, slots: int, tokens: int) -> Iterator[httpx.Client]:
    port = _free_port()
    options = {
        "--model": model,
        "--host": "127.0.0.1",
        "--port": port,
        "--threads": torch.get_num_threads(),
        "--threads-http": slots + 2,
        "--parallel": slots,
        "--ctx-size": slots * tokens,
        "--gpu-layers": 0,
    }
    command = [program(), "--offline", *(str(word) for option in options.items() for word in option)]
    log = model.with_suffix(".log")
    with (
        log.open("w") as said,
        subprocess.Popen(command, stdout=said, stderr=said) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            _wait(server, client, log)
            yield client
        except httpx.HTTPError as error:
            raise Unavailable(f"llama-server failed: {error}") from None
        finally:
            server.kill()


def _wait(server: subprocess.Popen[bytes], client: httpx.Client, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if client.get("/health").is_success:
                return
        time.sleep(0.1)
    raise Unavailable(f"llama-server did not start: {log.read_text(errors='replace').strip()[-300:]}")


def _said(*arguments: str) -> str:
    return subprocess.run([program(), *arguments], capture_output=True, text=True, check=False).stderr


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
