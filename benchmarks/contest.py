"""Time Claimline and its peers in turn, and set their figures side by side."""

import gc
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

ENOUGH_AGREEMENT = 0.99


class Unavailable(Exception):
    """A peer is not installed or does not run, or a case lacks what it needs."""


class Timed(NamedTuple):
    outputs: list[Any]
    seconds: float
    reader_seconds: float | None = None


Run = Callable[[list[Any], int], Timed]
"""Takes items and a batch size, which Claimline ignores. The time leaves out loading the model."""
Engine = Callable[[], AbstractContextManager[Run]]
"""Holds its model for one turn."""


@dataclass(frozen=True)
class Case:
    model: str
    unit: str
    items: list[Any]
    """Where there are batch sizes, sorted by their tokens, which spares every peer most of its padding."""
    warm_up: list[Any]
    """Pays for whatever an engine loads or compiles on first use."""
    ours: Engine
    peers: dict[str, Engine]
    """The first computes in float32, and its outputs are the reference."""
    agreement: Callable[[list[Any], list[Any]], float]
    """Takes outputs and the reference."""
    batch_sizes: tuple[int, ...] = ()
    trial_items: int = 0
    rounds: int = 1
    """The best counts."""
    flops: Callable[[list[Any]], int] | None = None
    """Takes the reference."""
    tokens: int | None = None
    goal: float | None = None
    """How many times the fastest faithful peer's speed Claimline is to reach."""


class _Turn(NamedTuple):
    run: Timed
    trials: dict[int, float]
    batch_size: int


def timed(compute: Callable[..., list[Any]], *arguments: Any) -> Timed:
    start = time.perf_counter()
    return Timed(compute(*arguments), time.perf_counter() - start)


def share_equal(outputs: list[Any], reference: list[Any]) -> float:
    return sum(found == known for found, known in zip(outputs, reference, strict=True)) / len(reference)


def contest(case: Case, peaks: dict[str, float]) -> dict[str, Any]:
    ours = _turn(case.ours, case, ()).run
    _note("claimline", _speed(ours, case))
    reference: list[Any] = []
    peers: dict[str, dict[str, Any]] = {}
    for name, peer in case.peers.items():
        try:
            run, trials, size = _turn(peer, case, case.batch_sizes)
        except Unavailable as cause:
            if not reference:
                raise
            peers[name] = {"missing": str(cause)}
            _note(name, f"MISSING: {cause}")
            continue
        reference = reference or run.outputs
        peers[name] = _figures(run, reference, case, peaks) | ({"batch_size": size, "trials": trials} if trials else {})
        batches = f", batches of {size}" if trials else ""
        _note(name, f"{_speed(run, case)}{batches}, agreement {peers[name]['agreement']:.4f}")
    faithful = {name: peer["speed"] for name, peer in peers.items() if peer.get("agreement", 0) >= ENOUGH_AGREEMENT}
    best, mine = max(faithful, key=faithful.__getitem__), _figures(ours, reference, case, peaks)
    speed = mine.pop("speed")
    return {
        "ours": speed,
        "peer": faithful[best],
        "ratio": round(speed / faithful[best], 3),
        **mine,
        "fastest_peer": best,
        "model": case.model,
        "items": len(case.items),
        "unit": case.unit,
        **{name: value for name, value in (("tokens", case.tokens), ("goal", case.goal)) if value},
        "peers": peers,
    }


def _turn(engine: Engine, case: Case, batch_sizes: tuple[int, ...]) -> _Turn:
    # The last engine's model may hang in a cycle of references.
    gc.collect()
    with engine() as run:
        run(case.warm_up, len(case.warm_up))
        trials = {
            size: _trial(run, case, size) for size in sorted({min(size, len(case.items)) for size in batch_sizes})
        }
        best = max(trials, key=trials.__getitem__, default=len(case.items))
        rounds = [run(case.items, best) for _ in range(case.rounds)]
    return _Turn(min(rounds, key=lambda each: each.seconds), trials, best)


def _trial(run: Run, case: Case, size: int) -> float:
    """On the items of middling length, since a few of every length would be mostly padding."""
    count = min(max(size, case.trial_items), len(case.items))
    return round(count / run(case.items[(len(case.items) - count) // 2 :][:count], size).seconds, 4)


def _figures(run: Timed, reference: list[Any], case: Case, peaks: dict[str, float]) -> dict[str, Any]:
    figures: dict[str, Any] = {
        "speed": round(len(case.items) / run.seconds, 4),
        "agreement": round(case.agreement(run.outputs, reference), 5),
    }
    if case.flops:
        flops = case.flops(reference) / run.seconds
        figures["share_of_peak"] = {kind: round(flops / peak, 3) for kind, peak in peaks.items()}
    if run.reader_seconds is not None:
        figures["share_in_reader"] = round(run.reader_seconds / run.seconds, 3)
    return figures


def _speed(run: Timed, case: Case) -> str:
    tokens = f" ({case.tokens / run.seconds:.0f} tokens)" if case.tokens else ""
    return f"{len(case.items) / run.seconds:.3g} {case.unit}{tokens} a second"


def _note(name: str, text: str) -> None:
    print(f"  {name:<41}{text}", file=sys.stderr)
