"""From a registered version to all that made it, and what differs between two."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN
from claimline.config.defaults import flattened
from claimline.registry.connection import Registry
from claimline.registry.provenance import Decision
from claimline.registry.records import decision_on, lineage_of
from claimline.registry.versions import PRUNED, aliases_of


def account_of(registry: Registry, version: ModelVersion) -> dict[str, Any]:
    lineage, decision = lineage_of(registry, version), decision_on(registry, version)

    def tagged(prefix: str) -> dict[str, str]:
        return {
            key.removeprefix(prefix): value for key, value in sorted(version.tags.items()) if key.startswith(prefix)
        }

    events = [(datetime.fromtimestamp(version.creation_timestamp / 1000, UTC), "registered")]
    events += [(datetime.fromisoformat(f"{time}Z"), event) for time, event in tagged("event.").items()]
    return lineage.model_dump(exclude={"format"} if lineage.terms else {"format", "terms"}) | {
        "model": f"{CHAIN}/{version.version} ({version.tags['profile']})",
        "version": int(version.version),
        "aliases": sorted(
            name for name, number in aliases_of(registry, CHAIN).items() if number == str(version.version)
        ),
        "pruned": PRUNED in version.tags,
        "history": [{"time": time.isoformat(timespec="seconds"), "event": event} for time, event in events],
        "decision": decision and _decision(decision),
        "batches": {
            name: dict(Counter(batch.splits.values())) | batch.set_aside for name, batch in lineage.batches.items()
        },
        "metrics": {name: float(value) for name, value in tagged("metric.").items()},
        "components": {name: int(number) for name, number in tagged("component.").items()},
        "mlflow_runs": {"publish": version.run_id, **tagged("run.")},
    }


def difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """Of two accounts. Each change is the old value and the new, with null for one that is not there."""
    old, new = _comparable(before), _comparable(after)
    changes = {
        part: {
            key: [old[part].get(key), new[part].get(key)]
            for key in old[part] | new[part]
            if old[part].get(key) != new[part].get(key)
        }
        for part in old
    }
    return {"from": before["model"], "to": after["model"], "changes": changes}


def _comparable(account: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    sources = account["sources"].values()
    dropped = {stage: record["dropped"] for stage, record in account["gates"].items()}
    return {
        "source_files": {
            f"{source['path']}/{name}": md5 for source in sources for name, md5 in source["files"].items()
        },
        "incoming_rows": flattened(account["batches"], ", "),
        "dropped_rows": flattened(dropped, ", "),
        "parameters": {
            key: "null" if value is None else value for key, value in flattened(account["parameters"]).items()
        },
        "code": flattened(account["code"]),
        "base_models": account["base_models"],
        "terms": {each["name"]: each["terms"] for each in account.get("terms", ())},
        "components": account["components"],
        "test_figures": account["metrics"],
    }


def _decision(decision: Decision) -> dict[str, Any]:
    tests = {
        "leads": [lead.model_dump() | {"holds": lead.holds} for lead in decision.leads],
        "screenings": [
            each.model_dump() | {"is_low": each.is_low, "is_bad": each.is_bad} for each in decision.screenings
        ],
    }
    return {name: made for name, made in tests.items() if made} | {
        "promoted": decision.promoted,
        "reason": decision.reason,
        "comparisons": [
            comparison.model_dump() | {"holds": comparison.holds, "can_fail": comparison.can_fail}
            for comparison in decision.comparisons
        ],
        "quarantined": [{"file": held.file, "rows": len(held.rows)} for held in decision.quarantined],
        "drift": decision.drift and decision.drift.model_dump(exclude={"format", "digest"}),
    }
