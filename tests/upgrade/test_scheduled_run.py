"""What the scheduled run in the upgraded workspace told its listeners."""

import json


def test_prefect_holds_one_deployment_and_each_runs_account_without_the_secret(upgraded):
    (deployment,) = upgraded.deployments
    assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Tokyo"
    kept = {
        artifact["key"]: artifact["data"]
        for artifact in upgraded.artifacts
        if artifact["flow_run_id"] == upgraded.summary["prefect_run"]
    }
    assert "claimline/3 became champion" in kept["claimline-summary"]
    assert "data/incoming/clean.csv" in kept["claimline-gates"]
    assert "s3cret" not in json.dumps([upgraded.deployments, upgraded.artifacts, upgraded.log, upgraded.events])


def test_openlineage_events_join_one_stage_to_the_next(upgraded):
    done = {event["job"]["name"]: event for event in upgraded.events if event["eventType"] == "COMPLETE"}
    first, second = done["claimline.ingest_new"], done["claimline.assign_splits"]
    assert first["run"]["facets"]["parent"]["run"]["runId"] == upgraded.summary["prefect_run"]
    shared = {dataset["name"] for dataset in first["outputs"]} & {dataset["name"] for dataset in second["inputs"]}
    assert shared == {str(upgraded.workspace / "data/new")}


def test_trace_leads_to_the_source_row_or_to_the_quarantine(upgraded, cli):
    traced = json.loads(cli("-C", upgraded.workspace, "trace", "L103", "--json").out)["stages"]
    assert traced[0]["event"] == "data/incoming/clean.csv, row 5, rated half-true"
    assert {"stage": "train_detector", "event": "learned from it"} in traced
    assert "quarantined with version 2" in cli("-C", upgraded.workspace, "trace", "L300").out
    assert upgraded.summary["drift"]["claims"] == 22
