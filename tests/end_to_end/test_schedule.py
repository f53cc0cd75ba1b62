"""A workspace left alone with a real schedule, and then asked what happened."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import httpx
import pytest

from batches import drop, rated_rows, scrambled
from claimline.registry.connection import Registry
from claimline.registry.versions import aliases_of
from programs import linked_copy, run, running, serving, set_params, wait_for

SECRET = "/hook/s3cret"


class Schedule:
    """`claimline schedule`, with a listener for its webhook and its OpenLineage events."""

    def __init__(self, workspace):
        self.workspace, self.log, self.runs, self.events = workspace, workspace.parent / "schedule.log", [], []

    @contextmanager
    def serving(self, cron):
        posts = {SECRET: self.runs, "/api/v1/lineage": self.events}

        class Listener(BaseHTTPRequestHandler):
            def do_POST(self):
                posts[self.path].append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(200)
                self.end_headers()

            def log_message(self, *_):
                pass

        command = ("claimline", "-C", self.workspace, "schedule", "--cron", cron, "--timezone", "Asia/Tokyo")
        with serving(Listener) as listener:
            variables = {"CLAIMLINE_WEBHOOK": f"{listener}{SECRET}", "OPENLINEAGE_URL": listener}
            with running(*command, log=self.log, PREFECT_RUNNER_POLL_FREQUENCY="1", **variables) as self.process:
                yield

    def ask(self, path, **body):
        url = (self.workspace / ".claimline/schedule.address").read_text().split()[0]
        return httpx.post(f"{url}/api/{path}", json=body, timeout=60, trust_env=False).raise_for_status().json()

    def run_now(self):
        """As the page's button does, so that no test waits for the clock."""
        wait_for(lambda: "Serving the deployment" in self.log.read_text() or self.process.poll() is not None)
        (deployment,) = wait_for(lambda: self.ask("deployments/filter"))
        count = len(self.runs) + 1
        started = self.ask(f"deployments/{deployment['id']}/create_flow_run", state={"type": "SCHEDULED"})
        self.await_runs(count)
        ended = {"id": {"any_": [started["id"]]}, "state": {"type": {"any_": ["COMPLETED"]}}}
        wait_for(lambda: self.ask("flow_runs/filter", flow_runs=ended))

    def await_runs(self, count):
        wait_for(lambda: len(self.runs) >= count or self.process.poll() is not None, seconds=2400)
        assert [post["status"] for post in self.runs[:count]] == ["completed"] * count, self.log.read_text()


@pytest.fixture(scope="module")
def month(trained, tmp_path_factory):
    """A batch that falls short and one that holds. Tiny models learn nothing, so the margins decide which."""
    workspace = linked_copy(trained.workspace, tmp_path_factory.mktemp("month") / "moved")
    schedule = Schedule(workspace)
    drop(workspace, "scrambled.csv", scrambled(rated_rows(300, 40)))
    set_params(workspace, promotion={"margin": 0, "confidence_margin": 0, "chance": 0})
    with schedule.serving("0 3 29 2 *"):
        schedule.run_now()
        drop(workspace, "clean.csv", rated_rows(100, 20))
        set_params(workspace, promotion={"margin": 1, "confidence_margin": 1})
        schedule.run_now()
        prefect = {kind: schedule.ask(f"{kind}/filter") for kind in ("deployments", "artifacts")}
    log = schedule.log.read_text()
    return SimpleNamespace(workspace=workspace, runs=schedule.runs, events=schedule.events, log=log, **prefect)


def ran(summary):
    return {stage["name"] for stage in summary["stages"] if stage["status"] == "ran"}


def assert_quarantined_and_then_promoted(bad, clean, scrambled_rows):
    assert (bad["published"]["version"], bad["published"]["champion"], bad["quarantined"]) == (2, 1, ["scrambled.csv"])
    assert "fell short" in bad["decision"]["reason"]
    assert (clean["published"]["champion"], clean["incoming"]) == (3, {"quarantined": scrambled_rows, "taken": 20})
    assert {"train_checker", "train_detector"} <= ran(clean)
    assert not ran(clean) & {"ingest_liar", "train_retriever", "train_tagger", "tag_roles", "train_editor"}


def test_a_batch_that_falls_short_is_quarantined_and_the_next_is_promoted_without_it(month):
    assert_quarantined_and_then_promoted(*month.runs, 40)
    assert month.runs[0]["drift"]["claims"] == 40


@pytest.mark.slow
def test_real_models_on_a_real_cron_refuse_scrambled_ratings_and_outlast_a_restart(real, tmp_path):
    schedule = Schedule(linked_copy(real.workspace, tmp_path / "moved"))
    drop(schedule.workspace, "scrambled.csv", scrambled(rated_rows(300, 300)))
    with schedule.serving("* * * * *"):
        schedule.await_runs(1)
    drop(schedule.workspace, "clean.csv", rated_rows(100, 20))
    with schedule.serving("* * * * *"):
        schedule.await_runs(3)
        assert len(schedule.ask("deployments/filter")) == 1
    bad, clean, idle = schedule.runs[:3]
    assert_quarantined_and_then_promoted(bad, clean, 300)
    shifts = {shift["measure"]: shift for shift in bad["drift"]["shifts"]}
    assert (shifts["ratings"]["drifted"], shifts["the champion's verdicts"]["size"] > 0.1) == (True, True)
    assert (ran(idle), idle["published"]["registered"], idle["drift"]) == (set(), [], None)


def test_prefect_holds_one_deployment_and_each_runs_account_without_the_secret(month):
    (deployment,) = month.deployments
    assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Tokyo"
    kept = {
        artifact["key"]: artifact["data"]
        for artifact in month.artifacts
        if artifact["flow_run_id"] == month.runs[1]["prefect_run"]
    }
    assert "claimline/3 became champion" in kept["claimline-summary"]
    assert "data/incoming/clean.csv" in kept["claimline-gates"]
    assert "s3cret" not in json.dumps([month.deployments, month.artifacts, month.log, month.events])


def test_openlineage_events_join_one_stage_to_the_next(month):
    done = {event["job"]["name"]: event for event in month.events if event["eventType"] == "COMPLETE"}
    first, second = done["claimline.ingest_new"], done["claimline.assign_splits"]
    assert first["run"]["facets"]["parent"]["run"]["runId"] == month.runs[1]["prefect_run"]
    shared = {dataset["name"] for dataset in first["outputs"]} & {dataset["name"] for dataset in second["inputs"]}
    assert shared == {str(month.workspace / "data/new")}


def test_lineage_and_trace_lead_to_the_source_row(month, cli):
    account = json.loads(cli("-C", month.workspace, "lineage", "--json").out)
    assert (account["version"], account["prefect_run"]) == (3, month.runs[1]["prefect_run"])
    assert account["batches"]["scrambled.csv"] == {"quarantined": 40}
    changes = json.loads(cli("-C", month.workspace, "lineage", "1", "3", "--json").out)["changes"]
    assert set(changes["source_files"]) == {"data/incoming/clean.csv", "data/incoming/scrambled.csv"}
    assert (changes["code"], changes["base_models"]) == ({}, {})
    assert set(changes["parameters"]) == {f"promotion.{name}" for name in ("margin", "confidence_margin", "chance")}
    traced = json.loads(cli("-C", month.workspace, "trace", "L103", "--json").out)["stages"]
    assert traced[0]["event"] == "data/incoming/clean.csv, row 5, rated half-true"
    assert {"stage": "train_detector", "event": "learned from it"} in traced
    assert "quarantined with version 2" in cli("-C", month.workspace, "trace", "L300").out


def test_after_a_rollback_and_pruning_a_versions_exact_inputs_come_back(month, trained, cli):
    workspace = month.workspace
    cli("-C", workspace, "rollback")
    assert "The champion is claimline/1, not this" in run("claimline", "run", cwd=workspace).stdout
    assert aliases_of(Registry.open(None, workspace), "claimline-detector") == {"champion": "1"}
    cli("-C", workspace, "prune")
    restored = json.loads(cli("-C", workspace, "restore", "1", "--json").out)
    assert (list((workspace / "data/incoming").iterdir()), restored["not_kept"]) == ([], [])
    assert {path.name for path in workspace.glob("set-aside/*/data/incoming/*")} == {"clean.csv", "scrambled.csv"}
    for name in ("dvc.lock", "reports/predictions/detector.parquet", "models/bundle/claimline.json"):
        assert (workspace / name).read_bytes() == (trained.workspace / name).read_bytes()
    planned = json.loads(cli("-C", workspace, "run", "--dry", "--json").out)["stages"]
    assert {stage["status"] for stage in planned} == {"up to date"}
