"""A version's account, and the difference between two, as lines for a person."""

from collections.abc import Iterator, Mapping
from typing import Any

_FILES_SHOWN = 8


def drift_lines(drift: Mapping[str, Any]) -> Iterator[str]:
    moved = [shift["measure"] for shift in drift["shifts"] if shift["drifted"]]
    found = f"drift in {', '.join(moved)}" if moved else "no drift"
    yield f"{drift['claims']:,} new claims from {', '.join(drift['files'])}: {found}."
    for shift in drift["shifts"]:
        yield f"  {shift['measure']}: {shift['new']}, against {shift['known']}"


def account_lines(account: Mapping[str, Any]) -> Iterator[str]:
    aliases = f", {', '.join(account['aliases'])}" if account["aliases"] else ""
    yield f"{account['model']}{aliases}{', pruned' * account['pruned']}"
    yield from _section("History", (f"{event['time']}  {event['event']}" for event in account["history"]))
    if decision := account["decision"]:
        yield from _section("Comparisons", map(_comparison, decision["comparisons"]))
        yield from _section("Controls", map(_lead, decision.get("leads", ())))
        yield from _section("New files (0 is chance)", map(_screening, decision.get("screenings", ())))
        yield from _section(
            "Quarantined", (f"{held['file']}: {held['rows']:,} rows" for held in decision["quarantined"])
        )
        yield from _section("Drift", drift_lines(decision["drift"]) if decision["drift"] else ())
    terms = [f"{each['name']}: {each['terms']}" for each in account.get("terms", ())]
    yield from _section("Terms", terms or ["The release that made this version did not record them."])
    yield from _section("Sources (md5)", (line for source in account["sources"].values() for line in _source(source)))
    yield from _section("Incoming rows", (f"{name}: {_counts(fates)}" for name, fates in account["batches"].items()))
    code = account["code"]
    yield from _section("Code", [f"Claimline {code['version']}, commit {code['commit'] or 'unknown'}"])
    yield from _section("Base models", (f"{role}: {name}" for role, name in account["base_models"].items()))
    changed = account["changed_parameters"].items()
    yield from _section(
        "Parameters",
        [f"as in the profile{', but for' * bool(changed)}", *(f"{key}: {value}" for key, value in changed)],
    )
    yield from _section("Gates", (line for stage, record in account["gates"].items() for line in _gates(stage, record)))
    yield from _section("Test figures", (f"{name}: {value:g}" for name, value in account["metrics"].items()))
    yield from _section("Components", (f"{name}/{number}" for name, number in account["components"].items()))
    runs = (f"MLflow, {name}: {run}" for name, run in account["mlflow_runs"].items())
    yield from _section("Runs", [f"Prefect: {account['prefect_run']}", *runs])


def difference_lines(difference: Mapping[str, Any]) -> Iterator[str]:
    yield f"From {difference['from']} to {difference['to']}"
    for part, changes in difference["changes"].items():
        lines = [_change(key, *values) for key, values in changes.items()]
        yield from _section(part.replace("_", " ").capitalize(), _few(lines, 3 * _FILES_SHOWN))
    if same := [part.replace("_", " ") for part, changes in difference["changes"].items() if not changes]:
        yield from ("", f"The same: {', '.join(same)}.")


def _section(title: str, lines: Any) -> Iterator[str]:
    if listed := list(lines):
        yield from ("", title, *(f"  {line}" for line in listed))


def _few(lines: list[str], most: int) -> list[str]:
    return [*lines[:most], f"… and {len(lines) - most:,} more, which --json lists"] if len(lines) > most else lines


def _comparison(comparison: Mapping[str, Any]) -> str:
    outcome = "too few" if not comparison["can_fail"] else "holds" if comparison["holds"] else "FAILS"
    return (
        f"{outcome:7}  {comparison['ours']:.3f} against {comparison['theirs']:.3f} "
        f"(version {comparison['rival']}), margin {comparison['margin']:.3f}  "
        f"{'frozen: ' * comparison['frozen']}{comparison['measure']} ({comparison['claims']:,})"
    )


def _lead(lead: Mapping[str, Any]) -> str:
    return f"{'holds' if lead['holds'] else 'FAILS':7}  {lead['gain']:+.3f} over {lead['control']} ({lead['claims']:,})"


def _screening(screening: Mapping[str, Any]) -> str:
    if (found := screening["agreement"]) is None:
        return f"{'too few':7}  {screening['file']}"
    outcome = "BAD" if screening["is_bad"] else "low" if screening["is_low"] else "passes"
    return (
        f"{outcome:7}  agreement {found['value']:.2f}, standard error "
        f"{found['error']:.2f}, against {screening['least']:.2f}  {screening['file']} ({found['claims']:,})"
    )


def _source(source: Mapping[str, Any]) -> Iterator[str]:
    yield f"{source['md5']}  {source['path']}/"
    shallow_first = sorted(source["files"], key=lambda name: name.count("/"))
    yield from (
        f"  {line}" for line in _few([f"{source['files'][name]}  {name}" for name in shallow_first], _FILES_SHOWN)
    )


def _gates(stage: str, record: Mapping[str, Any]) -> Iterator[str]:
    yield f"{stage}: {sum(each['passed'] for each in record['expectations'])} of {len(record['expectations'])} passed"
    yield from (f"  dropped {count:,}: {reason}" for reason, count in record["dropped"].items())


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _change(key: str, before: object, after: object) -> str:
    return f"+ {key}: {after}" if before is None else f"- {key}" if after is None else f"{key}: {before} → {after}"
