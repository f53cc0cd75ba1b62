"""The `cpu` profile's own settings, on the sample's corpora with tiny models in place of its own."""

import json
import sys

import mlflow
import pandas as pd

from claimline.config.params import profile_values
from claimline.flows.workspace.files import create_workspace
from claimline.labels import RATINGS, VERDICTS
from claimline.registry.connection import Registry
from claimline.registry.publishing import publish
from claimline.text.yaml import read_yaml
from programs import CHECKOUT, set_params
from tiny_models import QUICK

CLAIM = "The ferry to Averly carries 900 passengers a day."


def test_cpu_runs_from_its_sources_to_a_registered_model_that_quotes_its_documents(
    sample, tiny_models, tmp_path, run_stages, cli, monkeypatch
):
    create_workspace(workspace := tmp_path / "cpu", "cpu", sample)
    monkeypatch.chdir(workspace)
    # Only amounts are lowered. The tiny language model has two layers.
    lowered = ("group_topics", "read_evidence", "train_tagger", "tag_roles", "gather_corrections", "edit", "evaluate")
    sizes = {name: QUICK[name] for name in lowered}
    few = {"train_detector": {"lessons": 4}, "train_editor": {"lessons": 10}, "train_checker": {"wording_layers": 1}}
    set_params(workspace, models=tiny_models, **sizes, **few)
    run_stages(*read_yaml(CHECKOUT / "dvc.yaml")["stages"])

    manifest = json.loads((workspace / "models/bundle/claimline.json").read_text())
    assert manifest["settings"]["argue"] == profile_values("cpu")["argue"]
    assert ("checker_base" in manifest["folders"], "llm" in manifest["folders"]) == (True, False)
    stances = pd.read_parquet("data/arguments/rounds.parquet").query("stance != ''")
    assert set(stances.groupby(["train_domain", "id"]).size()) == {1}
    card = (workspace / "models/bundle/claimline.md").read_text()
    assert "| MultiFC (Augenstein et al., 2019; ratings by PolitiFact) | not stated |" in card
    assert "invented, model-written sample" not in card

    publish(Registry.open(None, workspace, create=True), workspace / "models/bundle", {}, {}, dict)
    done = cli("check", CLAIM, "--evidence", CLAIM, "--model", "1", "--json")
    result = json.loads(done.out)
    assert (result["model"], result["verdict"] in VERDICTS, result["rating"] in RATINGS) == (
        "claimline/1 (cpu)",
        True,
        True,
    )
    assert [CLAIM in argument["text"] for argument in result["arguments"]] == [True]
    assert done.err == ""

    monkeypatch.setattr(sys, "path", list(sys.path))
    folder = next(workspace.glob("mlartifacts/**/claimline-detector.json")).parents[1]
    (row,) = (
        mlflow.pyfunc.load_model(str(folder)).predict(pd.DataFrame([{"claim": CLAIM, "evidence": CLAIM}])).itertuples()
    )
    assert (row.probabilities, row.model, hasattr(row, "rating")) == (
        result["probabilities"],
        "claimline-detector/1 (cpu)",
        False,
    )
