"""What each task of the flow does."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from claimline.checking.manifest import CHAIN
from claimline.config.protocol import departures
from claimline.corpora.incoming.ledger import INCOMING
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.errors import ClaimlineError, TransientError
from claimline.evaluation.report import render_report
from claimline.flows.dvc.graph import input_digests, locked_stage, locked_stages, reasons_to_run
from claimline.flows.dvc.objects import Objects, outputs_in, sources_in
from claimline.flows.dvc.repro import reproduce
from claimline.flows.lineage_events import Events
from claimline.flows.planning import Plan, Step
from claimline.flows.process.worker import Worker
from claimline.flows.promoting import Promoter
from claimline.flows.recording import record_files
from claimline.registry.champions import champion_of
from claimline.registry.connection import Registry
from claimline.registry.provenance import Decision, Drift
from claimline.registry.publishing import Publication, publish
from claimline.registry.records import lineage_of
from claimline.registry.tracking import log_training
from claimline.registry.versions import find_version, list_versions
from claimline.system.atomic_files import write_if_changed

_READ_CORPORA = ("ingest_liar", "ingest_claims", "ingest_new", "ingest_paraphrases", "ingest_treebank", "train_spotter")


@dataclass
class Run:
    """Each step returns whether it had anything to do."""

    plan: Plan
    registry: Registry
    flow_run: str | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    """Of each stage that ran."""
    training_runs: dict[str, str] = field(default_factory=dict)
    failed_stage: str | None = None
    publication: Publication | None = None
    drift: Drift | None = None
    decision: Decision | None = None
    champion: int | None = None
    summary: dict[str, Any] = field(default_factory=dict)
    """Filled when the run has ended well."""

    @property
    def workspace(self) -> Path:
        return self.plan.workspace

    def stage(self, step: Step, events: Events, worker: Worker) -> bool:
        name = step.node.name
        if step.may_run and (step.must_run or reasons_to_run(self.workspace, [name])[name]):
            position = f"[{self.plan.steps.index(step) + 1}/{len(self.plan.steps)}]"
            print(f"{position} {name}: {step.node.description}", file=sys.stderr)
            started = time.monotonic()
            self.failed_stage = name
            with events.around(name):
                self._reproduce(name, worker)
            self.failed_stage = None
            self.seconds[name] = time.monotonic() - started
        # Here and not in the stage, which has no effect on the registry and may have been run by plain `dvc repro`.
        model = self.workspace / "models" / name.removeprefix("train_")
        if (model / "training.json").is_file():
            with self.registry.explained():
                self.training_runs[name] = log_training(self.registry, name, model, input_digests(self.workspace, name))
        return name in self.seconds

    def closing_steps(self) -> dict[str, Callable[[], bool]]:
        """What follows the stages, in a run that publishes."""
        return {
            "push": self.push,
            "publish": self.publish,
            "drift": self.measure_drift,
            "promote": self.promote,
            "report": self.report,
        }

    def push(self) -> bool:
        """Before publishing, so that the remote has the inputs of every registered version."""
        stages = locked_stages(self.workspace)
        with Objects.of(self.workspace) as objects:
            objects.keep(sources_in(stages))
            if objects.has_remote:
                objects.push([*outputs_in(stages), *filter(objects.is_inside, sources_in(stages))])
            return objects.has_remote

    def publish(self) -> bool:
        if (self.workspace / "params.yaml").read_bytes() != self.plan.params_file:
            raise ClaimlineError("params.yaml changed during the run, so nothing is published. Run again.")
        read: dict[str, str] = {}
        for stage in _READ_CORPORA:
            read |= input_digests(self.workspace, stage)
        data = {
            corpus: md5
            for corpus, folder in (*self.plan.params.sources, (INCOMING_CORPUS, INCOMING))
            for path, md5 in read.items()
            if (self.workspace / path).resolve() == (self.workspace / folder).resolve()
            and corpus not in self.plan.params.barred
        }
        bundle = self.workspace / "models" / "bundle"
        with Objects.of(self.workspace) as objects:
            stores = objects.stores()
        with self.registry.explained():
            self.publication = publish(
                self.registry, bundle, data, self.training_runs, lambda: record_files(self.plan, self.flow_run), stores
            )
        return bool(self.publication.registered)

    def measure_drift(self) -> bool:
        with self.registry.explained():
            self.drift = Promoter(self.plan, self.registry).drift()
        return self.drift is not None

    def promote(self) -> bool:
        assert self.publication is not None
        with self.registry.explained():
            self.decision = Promoter(self.plan, self.registry).decide(self.publication.version, self.drift)
            champion = champion_of(self.registry)
        self.champion = champion and int(champion.version)
        return self.decision is not None

    def report(self) -> bool:
        assert self.publication is not None
        reports = self.workspace / "reports"
        parents = {step.node.name: step.node.parents for step in self.plan.steps}
        with self.registry.explained():
            versions = [version for version in list_versions(self.registry) if version["name"] == CHAIN]
            made_by = lineage_of(self.registry, find_version(self.registry, self.publication.version)).prefect_run
        page = render_report(reports, self.publication.model, self.departures(), parents, versions, made_by)
        write_if_changed(reports / "index.html", page)
        return True

    def departures(self) -> list[str]:
        """From MAGIC's protocol. Empty if the run stops short of the checker's claims."""
        if not any(step.node.name == "group_topics" for step in self.plan.steps):
            return []
        claims = pd.read_parquet(self.workspace / "data/topics/claims.parquet", columns=["corpus", "for_checker"])
        return departures(self.plan.params, sorted(set(claims.loc[claims["for_checker"], "corpus"])))

    def _reproduce(self, name: str, worker: Worker) -> None:
        """DVC may take outputs from its cache without reading them, so they are verified, and made again if damaged."""
        for force in (False, True):
            reproduce(self.workspace, name, worker, force=force)
            with Objects.of(self.workspace) as objects:
                # Now, because a source may change again before the run ends.
                locked = locked_stage(self.workspace, name)
                read = {dep["path"] for dep in locked["deps"]}
                kept = objects.keep(
                    source for source in sources_in(locked_stages(self.workspace)) if source.path in read
                )
                damaged = [entry for entry in outputs_in({name: locked}) if not objects.is_whole(entry)]
            if kept and not damaged:
                return
            cause = f"DVC's cache held a damaged output of {name}" if damaged else f"a source of {name} just changed"
            print(f"Warning: {cause}.", file=sys.stderr)
        raise (ClaimlineError if damaged else TransientError)(f"For the second time, {cause}. Check it, and run again.")
