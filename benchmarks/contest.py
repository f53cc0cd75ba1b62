"""Time Claimline and its peers in turn, and set their figures side by side."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

ENOUGH_AGREEMENT = 0.99


class Unavailable(Exception):
    """A peer is not installed, or does not run."""


class Timed(NamedTuple):
    outputs: list[Any]
    seconds: float


Peer = Callable[[list[Any], int], Timed]
"""Takes items and a batch size. The time leaves out loading the model."""


@dataclass(frozen=True)
class Case:
    model: str
    unit: str
    items: list[Any]
    """Sorted by their tokens, which spares every peer the sorting and most of its padding."""
    ours: Callable[[list[Any]], list[Any]]
    peers: dict[str, Peer]
    """The first is Transformers in float32, whose outputs are the reference."""
    batch_sizes: tuple[int, ...]
    trial_items: int
    agreement: Callable[[list[Any], list[Any]], float]
    """Takes outputs and the reference."""
    flops: Callable[[list[Any]], int]
    """Takes the reference."""


def timed(compute: Callable[..., list[Any]], *arguments: Any) -> Timed:
    start = time.perf_counter()
    return Timed(compute(*arguments), time.perf_counter() - start)


def contest(case: Case, peaks: dict[str, float]) -> dict[str, Any]:
    # Loaded beforehand, as each peer is by its trials.
    case.ours(case.items[-case.trial_items :])
    ours = _better_of_two(lambda: timed(case.ours, case.items))
    _note("claimline", f"{len(case.items) / ours.seconds:.2f} {case.unit} a second")
    reference: list[Any] = []

    def figures(run: Timed) -> dict[str, Any]:
        return {
            "speed": round(len(case.items) / run.seconds, 3),
            "agreement": round(case.agreement(run.outputs, reference), 5),
            "share_of_peak": {
                kind: round(case.flops(reference) / run.seconds / peak, 3) for kind, peak in peaks.items()
            },
        }

    peers: dict[str, dict[str, Any]] = {}
    for name, peer in case.peers.items():
        try:
            size, run, trials = _at_its_best(peer, case)
        except Unavailable as cause:
            peers[name] = {"missing": str(cause)}
            _note(name, f"MISSING: {cause}")
            continue
        reference = reference or run.outputs
        measured = peers[name] = figures(run) | {"batch_size": size, "trials": trials}
        _note(
            name,
            f"{measured['speed']:.2f} {case.unit} a second in batches of {size}, agreement {measured['agreement']:.4f}",
        )
    faithful = {name: peer["speed"] for name, peer in peers.items() if peer.get("agreement", 0) >= ENOUGH_AGREEMENT}
    best, mine = max(faithful, key=faithful.__getitem__), figures(ours)
    return {
        "ours": mine["speed"],
        "peer": faithful[best],
        "ratio": round(mine["speed"] / faithful[best], 3),
        "agreement": mine["agreement"],
        "share_of_peak": mine["share_of_peak"],
        "fastest_peer": best,
        "model": case.model,
        "items": len(case.items),
        "unit": case.unit,
        "peers": peers,
    }


def _at_its_best(peer: Peer, case: Case) -> tuple[int, Timed, dict[int, float]]:
    """A trial takes the items of middling length, since a few of every length would be mostly padding."""
    total = len(case.items)
    peer(case.items[-2:], 2)
    trials: dict[int, float] = {}
    for size in sorted({min(size, total) for size in case.batch_sizes}):
        count = min(max(size, case.trial_items), total)
        run = peer(case.items[(total - count) // 2 :][:count], size)
        trials[size] = round(count / run.seconds, 3)
    best = max(trials, key=trials.__getitem__)
    return best, _better_of_two(lambda: peer(case.items, best)), trials


def _better_of_two(run: Callable[[], Timed]) -> Timed:
    """The first pays for whatever an engine loads or compiles when it meets a new shape."""
    return min(run(), run(), key=lambda each: each.seconds)


def _note(name: str, text: str) -> None:
    print(f"  {name:<38}{text}", file=sys.stderr)
