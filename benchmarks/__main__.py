import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from platformdirs import user_cache_path

from benchmarks import llama_cpp
from benchmarks.cases import check, generate, reader
from benchmarks.cases.setup import Setup
from benchmarks.champion import champion_in
from benchmarks.contest import Unavailable, contest
from benchmarks.machine import cpu_name, peak_flops
from benchmarks.peer_process import PeerProcess
from benchmarks.summary import summary
from claimline.errors import ClaimlineError
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings
from claimline.system.environment import quieten_libraries

CASES = {"reader": reader.case, "check": check.case, "generate": generate.case}


def options(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Time Claimline and its peers on the CPU. OMP_NUM_THREADS sets the threads."
    )
    sizes = f"1 is {reader.PAIRS} pairs, {check.CLAIMS} claims and {generate.PROMPTS} prompts"
    exports = user_cache_path("claimline") / "bench"
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--scale", type=float, default=1, help=sizes)
    parser.add_argument("--workspace", type=Path, help="time its champion's reader, and its champion's check")
    parser.add_argument("--reader", help="another model for the reader case: owner/model@revision, or a folder")
    parser.add_argument("--exports", type=Path, default=exports, help="keeps the peers' models (default: %(default)s)")
    parser.add_argument("--peers-python", type=Path, default=Path(".venv/peers/bin/python"))
    parser.add_argument("--output", type=Path, default=Path("reports/bench.json"))
    return parser.parse_args(arguments)


def main(asked: argparse.Namespace) -> None:
    quieten_libraries()
    transformers.logging.set_verbosity_error()
    champion = champion_in(asked.workspace) if asked.workspace else None
    # Without a store, nothing is cached.
    runtime = Runtime.choose(RuntimeSettings(device="cpu"), exact=True)
    peaks = peak_flops()
    gflops = {kind: round(peak / 1e9) for kind, peak in peaks.items()}
    machine = {"cpu": cpu_name(), "threads": torch.get_num_threads(), "peak_gflops": gflops}
    print("{cpu}, threads: {threads}, peak GFLOPS: {peak_gflops}".format(**machine))
    asked.output.parent.mkdir(parents=True, exist_ok=True)
    report: dict[str, Any] = {}
    with (
        TemporaryDirectory() as scratch,
        closing(PeerProcess(asked.peers_python, Path(scratch, "peers.log"), asked.exports)) as others,
    ):
        setup = Setup(asked.scale, runtime, others, Path(scratch), champion, asked.reader)
        for name in asked.cases:
            print(name, flush=True)
            try:
                result = contest(CASES[name](setup), peaks)
            except Unavailable as cause:
                report[name] = {"skipped": str(cause)}
                print(f"  SKIPPED: {cause}", flush=True)
            else:
                report[name] = result | {"machine": machine, "versions": _versions(name, others)}
                print(f"  {summary(result)}", flush=True)
            asked.output.write_text(json.dumps(report, indent=2) + "\n")
    print(f"Wrote {asked.output}")


def _versions(case: str, others: PeerProcess) -> dict[str, object]:
    versions: dict[str, object] = {"torch": torch.__version__, "transformers": transformers.__version__}
    if case == "reader":
        versions["peers"] = _if_there(lambda: others.call("versions"))
    if case == "generate":
        versions["llama.cpp"] = _if_there(llama_cpp.build)
    return versions


def _if_there(find: Callable[[], object]) -> object:
    try:
        return find()
    except Unavailable:
        return None


if __name__ == "__main__":
    try:
        main(options())
    except ClaimlineError as error:
        sys.exit(str(error))
