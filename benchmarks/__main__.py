import argparse
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers

from benchmarks import llama_cpp
from benchmarks.cases import embed, generate, nli
from benchmarks.contest import Unavailable, contest
from benchmarks.machine import cpu_name, peak_flops
from benchmarks.peer_process import PeerProcess
from benchmarks.texts import read_claims
from claimline.errors import ClaimlineError
from claimline.inference.runtime import Runtime
from claimline.inference.settings import RuntimeSettings

CASES = {"nli": nli.case, "embed": embed.case, "generate": generate.case}


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Time Claimline and its peers on the CPU. OMP_NUM_THREADS sets the threads."
    )
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--scale", type=float, default=1, help="1 is 600 pairs, 500 queries and 32 prompts")
    parser.add_argument("--peers-python", type=Path, default=Path(".venv/peers/bin/python"))
    parser.add_argument("--output", type=Path, default=Path("reports/bench.json"))
    return parser.parse_args()


def main(asked: argparse.Namespace) -> None:
    transformers.logging.set_verbosity_error()
    claims = read_claims()
    # Without a store, nothing is cached.
    runtime = Runtime.choose(RuntimeSettings(device="cpu"), exact=True)
    peaks = peak_flops()
    gflops = {kind: round(peak / 1e9) for kind, peak in peaks.items()}
    machine = {"cpu": cpu_name(), "threads": torch.get_num_threads(), "peak_gflops": gflops}
    print("{cpu}, threads: {threads}, peak GFLOPS: {peak_gflops}".format(**machine))
    asked.output.parent.mkdir(parents=True, exist_ok=True)
    report: dict[str, Any] = {}
    with ExitStack() as stack:
        others = PeerProcess(asked.peers_python, Path(stack.enter_context(TemporaryDirectory())), stack)
        versions = {
            "torch": torch.__version__,
            "transformers": transformers.__version__,
            "llama.cpp": _if_there(llama_cpp.build),
            "peers": _if_there(lambda: others.call("versions")),
        }
        for name in asked.cases:
            print(name, flush=True)
            report[name] = contest(CASES[name](claims, asked.scale, runtime, others), peaks)
            report[name] |= {"machine": machine, "versions": versions}
            summary = "  {ratio:.2f} times {fastest_peer}, agreement {agreement:.4f}, share of the peak {share_of_peak}"
            print(summary.format(**report[name]), flush=True)
            asked.output.write_text(json.dumps(report, indent=2) + "\n")
    print(f"Wrote {asked.output}")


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
