"""What became of a run's model, in lines for a person."""

from collections.abc import Iterator, Mapping
from typing import Any

from claimline.registry.lineage.showing import drift_lines


def outcome_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    """Of a run that published."""
    published, decision = summary["published"], summary["decision"]
    if summary["incoming"]:
        yield f"Incoming rows: {', '.join(f'{count:,} {fate}' for fate, count in summary['incoming'].items())}."
    if summary["drift"]:
        yield from drift_lines(summary["drift"])
    yield f"Registered {', '.join(published['registered'])}." if published["registered"] else "Nothing new to register."
    if decision:
        fate = "became champion" if decision["promoted"] else "stays a challenger"
        yield f"claimline/{published['version']} {fate}, because {decision['reason']}."
    if summary["quarantined"]:
        yield (
            f"Quarantined: {', '.join(summary['quarantined'])}. The next run trains without those rows. "
            "Correct them or, if their ratings are right, let them in with `claimline release FILE`."
        )
    if published["champion"] is None:
        yield f"There is no champion yet. `claimline promote {published['version']}` makes this one all the same."
        return
    is_ours = published["champion"] == published["version"]
    other = "" if is_ours else f", not this workspace's claimline/{published['version']}"
    yield f"The champion is claimline/{published['champion']}{other}."
