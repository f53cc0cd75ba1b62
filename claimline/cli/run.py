import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from claimline.cli.output import command_line, print_json, print_table
from claimline.evaluation.headlines import headlines, shown
from claimline.flows.planning import Plan, fetch_models, make_plan
from claimline.flows.server import configure_prefect
from claimline.flows.workspace import exclusive
from claimline.study.tables import tables_of

if TYPE_CHECKING:
    from claimline.flows.pipeline import Run


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    with exclusive(workspace):
        plan = make_plan(workspace, options.targets)
        if options.dry:
            _print_plan(plan, options)
            return
        fetch_models(plan)
        print("Starting MLflow and Prefect", file=sys.stderr)
        configure_prefect(workspace)
        from claimline.flows.pipeline import run_pipeline
        from claimline.registry.connection import Registry

        registry = Registry.open(options.registry, workspace, create=True)
        with registry.explained():
            registry.experiment()
        _print_run(run_pipeline(plan, registry), options)


def _print_plan(plan: Plan, options: Namespace) -> None:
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


def _print_run(run: "Run", options: Namespace) -> None:
    workspace, published = run.plan.workspace, run.publication
    names = [step.node.name for step in run.plan.steps]
    metrics = json.loads((workspace / "reports" / "metrics.json").read_bytes()) if published else None
    study = json.loads((workspace / "reports/study/metrics.json").read_bytes()) if "study_tables" in names else None
    departures = run.departures()
    if options.json:
        stages = [
            {
                "name": name,
                "status": "ran" if name in run.seconds else "up to date",
                "seconds": round(run.seconds.get(name, 0), 1),
            }
            for name in names
        ]
        summary = {"headlines": list(map(asdict, headlines(metrics))), "caveats": metrics["caveats"]} if metrics else {}
        print_json(
            {
                "stages": stages,
                "published": published and asdict(published),
                **summary,
                "departures": departures,
                "study": study,
            }
        )
        return
    if run.seconds:
        print_table(["ran", "time"], [[name, _duration(seconds)] for name, seconds in run.seconds.items()])
    if fresh := len(names) - len(run.seconds):
        print(f"{fresh} of {len(names)} stages were up to date.")
    if departures:
        print("\nDepartures from MAGIC's protocol:", *departures, sep="\n  ")
    if study:
        for table in tables_of(study):
            print(f"\n{table.title}")
            print_table(table.header, table.rows)
        print("", *study["caveats"], f"Report: {options.workspace / 'reports' / 'study' / 'index.html'}", sep="\n")
        return
    if published is None or metrics is None:
        print(f"\nNothing is published from named stages. Next: {command_line(options.workspace, 'run')}")
        return
    print()
    print_table(
        ["part", "measure", "claims", "figure (95% interval)", "best control"],
        [
            [line.part, line.measure, f"{line.claims:,}", shown(line.figure), line.control]
            for line in headlines(metrics)
        ],
    )
    print("", *metrics["caveats"], "", sep="\n")
    print(f"Registered {', '.join(published.registered)}." if published.registered else "Nothing new to register.")
    other = "" if published.champion == published.version else f", not this workspace's claimline/{published.version}"
    print(f"The champion is claimline/{published.champion}{other}.")
    print(f"Report: {options.workspace / 'reports' / 'index.html'}")
    from claimline.registry.signature import EXAMPLE

    registry = ["--registry", str(run.registry)] if options.registry else []
    example = ["check", str(EXAMPLE["claim"]), "--evidence", *EXAMPLE["evidence"]]
    print(f"Next: {command_line(options.workspace, *registry, *example)}")


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"
