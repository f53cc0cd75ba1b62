"""A contest's result in words."""

from typing import Any

from benchmarks.contest import ENOUGH_AGREEMENT


def summary(result: dict[str, Any]) -> str:
    line = "{ratio:.2f} times {fastest_peer}, agreement {agreement:.4f} on {items} {unit}".format(**result)
    if "share_of_peak" in result:
        line += f", share of the peak {result['share_of_peak']}"
    if "share_in_reader" in result:
        line += f", {result['share_in_reader']:.0%} of the time in the reader"
    return f"{line}. The goal of {result['goal']} times is {_outcome(result)}." if "goal" in result else f"{line}."


def _outcome(result: dict[str, Any]) -> str:
    if result["ratio"] < result["goal"]:
        return "NOT met"
    if result["agreement"] < ENOUGH_AGREEMENT:
        return f"NOT met, since Claimline keeps under {ENOUGH_AGREEMENT:.0%} of the answers"
    if any("missing" in peer for peer in result["peers"].values()):
        return "NOT shown, since a peer is missing"
    return "met"
