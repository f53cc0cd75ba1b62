"""What a run leaves, and what a second one does."""

import json
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from mlflow.models import Model
from sklearn.metrics import f1_score

from claimline.evaluation.report import render_report
from claimline.text.yaml import read_yaml
from programs import CHECKOUT, run

STAGES = list(read_yaml(CHECKOUT / "dvc.yaml")["stages"])
MODELS = ["claimline-checker", "claimline-detector", "claimline-editor", "claimline"]


@pytest.fixture
def client(real):
    uri = f"sqlite:///{real.workspace / 'mlflow.db'}"
    return MlflowClient(uri, uri)


def test_every_stage_runs_as_a_prefect_task(real):
    assert [(stage["name"], stage["status"]) for stage in real.summary["stages"]] == [(s, "ran") for s in STAGES]
    assert f"[{len(STAGES)}/{len(STAGES)}] bundle" in real.progress
    with closing(sqlite3.connect(real.workspace / ".claimline" / "prefect" / "prefect.db")) as database:
        tasks = database.execute("select name from task_run where state_name = 'Completed'").fetchall()
    assert {name.split("-")[0] for (name,) in tasks} == {*STAGES, "publish", "promote", "report"}


def test_every_table_has_passed_a_gate(real):
    records = [json.loads(path.read_text()) for path in real.workspace.glob("reports/gates/*.json")]
    gated = {each["table"] for record in records for each in record["expectations"] if each["passed"]}
    tables = {path.relative_to(real.workspace).as_posix() for path in real.workspace.glob("[dmr]*/*/*.parquet")}
    assert len(records) == len(STAGES)
    assert len(tables) > 20
    assert tables <= gated
    assert {f"the {part}'s predictions" for part in ("retriever", "checker", "detector", "editor")} <= gated


@pytest.mark.parametrize("name", MODELS)
def test_a_registered_model_has_its_signature_example_metrics_and_digests(real, client, name):
    assert f"{name}/1" in real.summary["published"]["registered"]
    version = client.get_model_version_by_alias(name, "champion")
    model = Model.load(download_artifacts(f"{client.get_model_version_download_uri(name, version.version)}/MLmodel"))
    assert model.signature.inputs.input_names() == ["claim", "evidence", "id", "date"]
    assert model.saved_input_example_info["type"] == "dataframe"
    assert version.description.startswith(f"# {name} (sample)")
    assert ("invented, model-written sample | MIT" in version.description, "all-MiniLM" in version.description) == (
        True,
        True,
    )
    assert ("macro-F1, out of domain" in version.description) == (name in ("claimline", "claimline-checker"))
    published = client.get_run(version.run_id)
    assert published.data.metrics
    locked = read_yaml(real.workspace / "dvc.lock")["stages"]["ingest_liar"]["deps"][1]["md5"]
    digests = {each.dataset.name: each.dataset.digest for each in published.inputs.dataset_inputs}
    assert (len(digests), f"{digests['liar_plus']}.dir") == (14, locked)


def test_every_training_stage_has_an_mlflow_run(client):
    tags = client.get_model_version("claimline", 1).tags
    for stage in (name for name in STAGES if name.startswith("train_") and name != "train_nli"):
        logged = client.get_run(tags[f"run.{stage}"])
        assert logged.info.run_name == stage
        assert "@" in logged.data.params["base_model"]
        assert any(name.startswith(("validation_", "left_out_", "spotter_f1")) for name in logged.data.metrics)


def test_the_figures_can_be_recomputed_from_the_predictions(real):
    reports = real.workspace / "reports"
    metrics = json.loads((reports / "metrics.json").read_text())
    checker, detector, editor = (
        pd.read_parquet(reports / "predictions" / f"{name}.parquet").query("system == 'claimline'")
        for name in ("checker", "detector", "editor")
    )

    def score(rows):
        return f1_score(rows["gold"], rows["predicted"], average="macro")

    def reported(part):
        return pytest.approx(part["systems"]["claimline"]["macro_f1"]["value"], abs=1e-4)

    liar, served = detector.query("corpus == 'liar_plus'"), checker.query("train_domain == 'all'")
    assert (len(liar), len(served)) == (30, 15)
    assert score(liar) == reported(metrics["detector"]["liar_plus"])
    assert score(served) == reported(metrics["checker"]["all_domains"])
    cells = checker.query("train_domain != test_domain").groupby(["train_domain", "test_domain"]).apply(score)
    assert (len(cells), cells.mean()) == (20, reported(metrics["checker"]["out_of_domain"]))
    shares = editor["edited"].notna().groupby(editor["corpus"]).mean().to_dict()
    assert {corpus: figures["claimline"]["edited"]["value"] for corpus, figures in metrics["editor"].items()} == shares
    assert len(shares) == 3
    assert list(editor.columns[:5]) == ["id", "system", "claim", "evidence", "edited"]
    alone = pd.read_parquet(reports / "predictions" / "checker.parquet").query("system == 'claim-only'")
    control = alone.query("train_domain != test_domain").groupby(["train_domain", "test_domain"]).apply(score).mean()
    gain = metrics["checker"]["out_of_domain"]["systems"]["claim-only"]["our_gain"]["value"]
    assert gain == pytest.approx(cells.mean() - control, abs=1e-4)
    assert f"{score(liar):.3f} (" in (reports / "index.html").read_text()


def test_the_report_shows_a_claim_as_text(real, tmp_path):
    reports = shutil.copytree(real.workspace / "reports", tmp_path / "reports")
    edits = reports / "predictions" / "editor.parquet"
    pd.read_parquet(edits).assign(edited="<script>alert(1)</script>").to_parquet(edits)
    page = render_report(reports, "claimline/1 (sample)")
    assert ("&lt;script&gt;alert" in page, "<script" in page, "http" in page) == (True, False, False)


@pytest.mark.slow
def test_a_second_run_does_no_work_and_registers_nothing(real, client):
    def state():
        runs = client.search_runs([client.get_experiment_by_name("claimline").experiment_id])
        written = [(real.workspace / name).stat().st_mtime for name in ("dvc.lock", "reports/index.html")]
        return len(runs), len(client.search_model_versions()), written

    before = state()
    said = run("claimline", "run", cwd=real.workspace).stdout
    again = run("claimline", "run", cwd=real.workspace)
    assert (again.stdout, again.stderr) == (said, "")
    assert f"{len(STAGES)} of {len(STAGES)} stages were up to date." in said
    assert "Nothing new to register." in said
    assert "Next: claimline check" in said
    assert "\n  argue.refinements is 1, not 10\n" in said
    assert state() == before


def test_the_study_is_a_second_graph_on_the_same_stages(real, cli):
    stages = json.loads(cli("-C", real.workspace, "run", "study", "--dry", "--json").out)["stages"]
    stale = [stage["name"] for stage in stages if stage["status"] != "up to date"]
    assert stale == list(read_yaml(CHECKOUT / "study" / "dvc.yaml")["stages"])
    assert "probe_detector" not in {stage["name"] for stage in stages}


def test_plain_dvc_sees_the_same_graph(real):
    drawn = run("dvc", "dag", "--dot", cwd=real.workspace).stdout
    assert '"train_editor" -> "edit"' in drawn
    assert all(f'"{stage}"' in drawn for stage in STAGES)
    assert "Data and pipelines are up to date." in run("dvc", "repro", cwd=real.workspace).stdout
