"""The Prefect flow: a task for each stage of dvc.yaml, then publish and report."""

import json
import sys
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.states import Completed

from claimline.errors import ClaimlineError
from claimline.evaluation.report import render_report
from claimline.flows.graph import input_digests, reasons_to_run
from claimline.flows.planning import Plan, Step
from claimline.flows.repro import reproduce
from claimline.protocol import departures
from claimline.registry.connection import Registry
from claimline.registry.publishing import Publication, publish
from claimline.registry.tracking import log_training
from claimline.tasks.code import STORE
from claimline.writing import write_if_changed


@dataclass
class Run:
    plan: Plan
    registry: Registry
    seconds: dict[str, float] = field(default_factory=dict)
    """Of each stage that ran."""
    training_runs: dict[str, str] = field(default_factory=dict)
    publication: Publication | None = None

    def stage(self, step: Step) -> Any:
        name, workspace = step.node.name, self.plan.workspace
        if step.may_run and reasons_to_run(workspace, name):
            position = f"[{self.plan.steps.index(step) + 1}/{len(self.plan.steps)}]"
            print(f"{position} {name}: {step.node.description}", file=sys.stderr)
            started = time.monotonic()
            reproduce(workspace, name)
            self.seconds[name] = time.monotonic() - started
        # Here and not in the stage, which has no effect on the registry and may have been run by plain `dvc repro`.
        model = workspace / "models" / name.removeprefix("train_")
        if (model / "training.json").is_file():
            with self.registry.explained():
                self.training_runs[name] = log_training(self.registry, name, model, input_digests(workspace, name))
        return None if name in self.seconds else Completed(name="Cached")

    def publish(self) -> Any:
        workspace = self.plan.workspace
        read: dict[str, str] = {}
        for stage in ("ingest_liar", "ingest_claims", "ingest_paraphrases", "ingest_treebank"):
            read |= input_digests(workspace, stage)
        data = {
            corpus: md5
            for corpus, folder in self.plan.params.sources
            for path, md5 in read.items()
            if (workspace / path).resolve() == (workspace / folder).resolve()
        }
        receipt = workspace / STORE / "published.json"
        published = json.loads(receipt.read_bytes()) if receipt.is_file() else {}
        # The embedded registry moves with the workspace, so it is not known by its address.
        key = "embedded" if self.registry.uri == f"sqlite:///{workspace / 'mlflow.db'}" else str(self.registry)
        with self.registry.explained():
            bundle = workspace / "models" / "bundle"
            self.publication = publish(
                self.registry, bundle, data, self.training_runs, last_published=published.get(key)
            )
        write_if_changed(receipt, json.dumps(published | {key: self.publication.digest}))
        return None if self.publication.registered else Completed(name="Cached")

    def report(self) -> None:
        assert self.publication is not None
        reports = self.plan.workspace / "reports"
        write_if_changed(reports / "index.html", render_report(reports, self.publication.model, self.departures()))

    def departures(self) -> list[str]:
        """From MAGIC's protocol. Empty if the run stops short of the checker's claims."""
        if not any(step.node.name == "group_topics" for step in self.plan.steps):
            return []
        claims = pd.read_parquet(self.plan.workspace / "data/topics/claims.parquet", columns=["corpus", "for_checker"])
        return departures(self.plan.params, sorted(set(claims.loc[claims["for_checker"], "corpus"])))


def run_pipeline(plan: Plan, registry: Registry) -> Run:
    run = Run(plan, registry)

    def as_task(name: str, work: Any, parents: list[Any]) -> Any:
        # Prefect gets no arguments to record, since a registry's address may hold a password.
        state = task(lambda: work(), name=name, cache_policy=NO_CACHE)(wait_for=parents, return_state=True)
        if not state.is_completed():
            state.result()
        return state

    @flow(name="claimline")
    def pipeline() -> None:
        states: dict[str, Any] = {}
        for step in plan.steps:
            parents = [states[parent] for parent in step.node.parents]
            states[step.node.name] = as_task(step.node.name, partial(run.stage, step), parents)
        if plan.publishes:
            as_task("report", run.report, [as_task("publish", run.publish, [states["bundle"]])])

    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise ClaimlineError("The Prefect server does not answer. Start it, or unset PREFECT_API_URL.")
    pipeline()
    return run
