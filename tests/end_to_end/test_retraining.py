"""A workspace left alone with a real schedule, and then asked what happened."""

import json
import shutil
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import httpx
import pytest

from batches import drop, rated_rows, scrambled
from claimline.registry.connection import Registry
from claimline.registry.versions import aliases_of
from programs import linked_copy, run, running, serving, wait_for

SECRET = "/hook/s3cret"


@pytest.fixture(scope="module")
def month(trained, tmp_path_factory):
    """A scrambled batch, a restart, a clean batch, and a run with nothing new."""
    parent, posts = tmp_path_factory.mktemp("month"), {SECRET: [], "/api/v1/lineage": []}
    workspace, log = linked_copy(trained.workspace, parent / "moved"), parent / "schedule.log"

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            posts[self.path].append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    def notified(count):
        wait_for(lambda: len(posts[SECRET]) >= count or schedule.poll() is not None, seconds=2400)
        assert [post["status"] for post in posts[SECRET][:count]] == ["completed"] * count, log.read_text()

    with serving(Listener) as listener:
        command = ("claimline", "-C", workspace, "schedule", "--cron", "* * * * *", "--timezone", "Asia/Tokyo")
        variables = {"CLAIMLINE_WEBHOOK": f"{listener}{SECRET}", "OPENLINEAGE_URL": listener}
        drop(workspace, "scrambled.csv", scrambled(rated_rows(300, 300)))
        with running(*command, log=log, **variables) as schedule:
            notified(1)
        drop(workspace, "clean.csv", rated_rows(100, 20))
        with running(*command, log=log, **variables) as schedule:
            notified(3)
            api = f"{(workspace / '.claimline/schedule.address').read_text().split()[0]}/api"
            prefect = {kind: httpx.post(f"{api}/{kind}/filter").json() for kind in ("deployments", "artifacts")}
    yield SimpleNamespace(
        workspace=workspace, runs=posts[SECRET], events=posts["/api/v1/lineage"], log=log.read_text(), **prefect
    )
    shutil.rmtree(parent)


def ran(summary):
    return {stage["name"] for stage in summary["stages"] if stage["status"] == "ran"}


def test_a_scrambled_batch_is_quarantined_and_the_next_clean_one_is_promoted(month):
    bad, clean, idle = month.runs[:3]
    assert (bad["published"]["version"], bad["published"]["champion"], bad["quarantined"]) == (2, 1, ["scrambled.csv"])
    assert "fell short" in bad["decision"]["reason"]
    shifts = {shift["measure"]: shift for shift in bad["drift"]["shifts"]}
    assert (shifts["ratings"]["drifted"], shifts["the champion's verdicts"]["size"] > 0.1) == (True, True)
    assert (clean["published"]["champion"], clean["incoming"]) == (3, {"quarantined": 300, "taken": 20})
    assert {"train_checker", "train_detector"} <= ran(clean)
    assert not ran(clean) & {"ingest_liar", "train_retriever", "train_tagger", "tag_roles", "train_editor"}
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
    assert account["batches"]["scrambled.csv"] == {"quarantined": 300}
    changes = json.loads(cli("-C", month.workspace, "lineage", "1", "3", "--json").out)["changes"]
    assert set(changes["source_files"]) == {"data/incoming/clean.csv", "data/incoming/scrambled.csv"}
    assert (changes["parameters"], changes["code"], changes["base_models"]) == ({}, {}, {})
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
