"""A workspace with real models, left alone with a real schedule, and then asked what happened."""

import json
import shutil

import pytest

from batches import drop, rated_rows, scrambled
from claimline.registry.connection import Registry
from claimline.registry.versions import aliases_of
from programs import linked_copy, run
from schedules import Schedule

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def month(real, tmp_path_factory):
    """A scrambled batch, a restart, a clean batch, and a run with nothing new."""
    schedule = Schedule(linked_copy(real.workspace, tmp_path_factory.mktemp("month") / "moved"))
    drop(schedule.workspace, "scrambled.csv", scrambled(rated_rows(300, 300), 1))
    with schedule.serving("* * * * *"):
        schedule.await_runs(1)
    drop(schedule.workspace, "clean.csv", rated_rows(100, 20))
    with schedule.serving("* * * * *"):
        schedule.await_runs(3)
        assert len(schedule.ask("deployments/filter")) == 1
    yield schedule
    shutil.rmtree(schedule.workspace)


def ran(summary):
    return {stage["name"] for stage in summary["stages"] if stage["status"] == "ran"}


def test_a_scrambled_batch_is_quarantined_and_the_next_clean_one_is_promoted(month):
    bad, clean, idle = month.runs[:3]
    assert (bad["published"]["version"], bad["published"]["champion"], bad["quarantined"]) == (2, 1, ["scrambled.csv"])
    assert bad["decision"]["reason"].startswith("the ratings of scrambled.csv agree with the champion's verdicts no")
    shifts = {shift["measure"]: shift for shift in bad["drift"]["shifts"]}
    assert (shifts["ratings"]["drifted"], shifts["the champion's verdicts"]["size"] > 0.1) == (True, True)
    assert (clean["published"]["champion"], clean["incoming"]) == (3, {"quarantined": 300, "taken": 20})
    assert {"train_checker", "train_detector"} <= ran(clean)
    assert not ran(clean) & {"ingest_liar", "train_retriever", "train_tagger", "tag_roles", "train_editor"}
    assert not ran(clean) & {"train_ranker", "train_spotter"}
    assert (ran(idle), idle["published"]["registered"], idle["drift"]) == (set(), [], None)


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


def test_after_a_rollback_and_pruning_a_versions_exact_inputs_come_back(month, real, cli):
    workspace = month.workspace
    cli("-C", workspace, "rollback")
    assert "The champion is claimline/1, not this" in run("claimline", "run", cwd=workspace).stdout
    assert aliases_of(Registry.open(None, workspace), "claimline-detector") == {"champion": "1"}
    cli("-C", workspace, "prune")
    restored = json.loads(cli("-C", workspace, "restore", "1", "--json").out)
    assert (list((workspace / "data/incoming").iterdir()), restored["not_kept"]) == ([], [])
    assert {path.name for path in workspace.glob("set-aside/*/data/incoming/*")} == {"clean.csv", "scrambled.csv"}
    for name in ("dvc.lock", "reports/predictions/detector.parquet", "models/bundle/claimline.json"):
        assert (workspace / name).read_bytes() == (real.workspace / name).read_bytes()
    planned = json.loads(cli("-C", workspace, "run", "--dry", "--json").out)["stages"]
    assert {stage["status"] for stage in planned} == {"up to date"}
