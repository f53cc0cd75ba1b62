import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimline.cli.output import command_line, print_json, print_lines, print_table
from claimline.evaluation.headlines import shown
from claimline.evaluation.study.tables import tables_of
from claimline.flows.outcome import outcome_lines
from claimline.flows.process.orphans import tethered
from claimline.flows.workspace.locking import exclusive
from claimline.flows.workspace.stamp import STAMP, call_of, standing_stamp
from claimline.registry.example import EXAMPLE
from claimline.tasks.support.code import DASK_VARIABLE

if TYPE_CHECKING:
    from claimline.flows.planning import Plan


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    if options.dask:
        os.environ[DASK_VARIABLE] = options.dask
    with exclusive(workspace, "run"):
        call = call_of(workspace, options.targets, options.registry)
        if options.dry:
            from claimline.flows.planning import make_plan

            _print_plan(make_plan(workspace, options.targets), options)
        elif stamp := standing_stamp(workspace, call):
            _print_run(stamp.summary, stamp.registry, options)
        else:
            _run(workspace, call, options)


def _run(workspace: Path, call: str, options: Namespace) -> None:
    from claimline.flows.planning import fetch_models, make_plan
    from claimline.flows.process.servers import configure_prefect
    from claimline.flows.process.worker import Worker

    fetch_models(plan := make_plan(workspace, options.targets))
    (workspace / STAMP).unlink(missing_ok=True)
    print("Starting MLflow and Prefect", file=sys.stderr)
    configure_prefect(workspace)
    with tethered("run", workspace), Worker(workspace, plan.may_run) as worker:
        from claimline.flows.idle_check import leave_stamp
        from claimline.flows.pipeline import open_registry, run_pipeline

        registry = open_registry(options.registry, workspace)
        run = run_pipeline(plan, registry, worker)
    _print_run(run.summary, str(registry), options)
    leave_stamp(run, options.targets, call)


def _print_plan(plan: "Plan", options: Namespace) -> None:
    rows = []
    for step in plan.steps:
        status = "would run" if step.reasons else "may run" if step.after else "up to date"
        reasons = step.reasons or [f"follows {parent}" for parent in step.after]
        rows.append({"name": step.node.name, "status": status, "reasons": reasons})
    if options.json:
        print_json({"stages": rows})
    else:
        print_table(
            ["stage", "status", "why"], [[row["name"], row["status"], "; ".join(row["reasons"])] for row in rows]
        )


def _print_run(summary: dict[str, Any], registry: str, options: Namespace) -> None:
    if options.json:
        print_json(summary)
        return
    names, departures, study = summary["stages"], summary["departures"], summary["study"]
    if ran := [[stage["name"], _duration(stage["seconds"])] for stage in names if stage["status"] == "ran"]:
        print_table(["ran", "time"], ran)
    if fresh := len(names) - len(ran):
        print(f"{fresh} of {len(names)} stages were up to date.")
    if departures:
        print("\nDepartures from MAGIC's protocol:", *departures, sep="\n  ")
    if study:
        for table in tables_of(study):
            print(f"\n{table.title}")
            print_table(table.header, table.rows)
        print("", *study["caveats"], f"Report: {options.workspace / 'reports' / 'study' / 'index.html'}", sep="\n")
        return
    if summary["published"] is None:
        print(f"\nNothing is published from named stages. Next: {command_line(options.workspace, 'run')}")
        return
    print()
    print_table(
        ["part", "measure", "claims", "figure (95% interval)", "best control"],
        [
            [line["part"], line["measure"], f"{line['claims']:,}", shown(line["figure"]), line["control"]]
            for line in summary["headlines"]
        ],
    )
    print_lines(["", *summary["caveats"], "", *outcome_lines(summary)])
    print(f"Report: {options.workspace / 'reports' / 'index.html'}")
    if summary["published"]["champion"] is None:
        return
    named = ["--registry", registry] if options.registry else []
    example = ["check", str(EXAMPLE["claim"]), "--evidence", *EXAMPLE["evidence"]]
    print(f"Next: {command_line(options.workspace, *named, *example)}")


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"
