"""What a run did, as data for `--json` and the webhook."""

import json
from dataclasses import asdict
from typing import Any

from claimline.evaluation.headlines import headlines
from claimline.flows.recording import incoming_rows
from claimline.flows.steps import Run


def summary_of(run: Run) -> dict[str, Any]:
    names = [step.node.name for step in run.plan.steps]
    stages = [
        {
            "name": name,
            "status": "ran" if name in run.seconds else "up to date",
            "seconds": round(run.seconds.get(name, 0), 1),
        }
        for name in names
    ]
    summary: dict[str, Any] = {"stages": stages, "published": None, "departures": run.departures(), "study": None}
    if "study_tables" in names:
        summary["study"] = json.loads((run.workspace / "reports/study/metrics.json").read_bytes())
    if run.publication is None:
        return summary
    metrics = json.loads((run.workspace / "reports" / "metrics.json").read_bytes())
    decision = run.decision and run.decision.model_dump(include={"promoted", "reason", "comparisons"})
    return summary | {
        "published": asdict(run.publication) | {"champion": run.champion},
        "headlines": list(map(asdict, headlines(metrics))),
        "caveats": metrics["caveats"],
        "incoming": incoming_rows(run.workspace)["fate"].value_counts().to_dict(),
        "drift": run.drift and run.drift.model_dump(exclude={"format", "digest"}),
        "decision": decision,
        "quarantined": [batch.file for batch in run.decision.quarantined] if run.decision else [],
    }
