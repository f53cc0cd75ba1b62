"""What the last release stored, opened by today's code, before and after that has trained in the same workspace."""

import json
import shutil
import sys

import pandas as pd
import pytest

import claimline
from claimline.checking.loaded_model import LoadedModel
from claimline.config.params import profile_values
from claimline.config.params_file import load_params, update_params
from claimline.registry.connection import Registry
from claimline.registry.frozen_set import FrozenSet
from claimline.registry.versions import find_version
from claimline.serving.reviews.store import Store
from programs import run

pytestmark = pytest.mark.filterwarnings("ignore:.*learned from invented data")

# The first to be loaded brings its own Claimline into the process.
ANALYST = """
import json, sys, mlflow, pandas
for number in sys.argv[2:]:
    model = mlflow.pyfunc.load_model(f"models:/claimline/{number}")
    print(json.dumps(model.predict(pandas.read_json(sys.argv[1])[:3]).to_dict("records")))
"""


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def with_todays_fields(results):
    later = {"reason": None, "parts": [], "omitted": None, "earlier": [], "skipped": []}
    return [later | result for result in results]


def test_a_stopped_check_resumes_and_gives_the_releases_answers(released, cli, monkeypatch):
    monkeypatch.chdir(released.folder)
    checked, results = [], LoadedModel.results
    monkeypatch.setattr(LoadedModel, "results", lambda model, rows: checked.extend(rows) or results(model, rows))
    done = cli("-C", "workspace", "check", "--input", "claims.json", "--output", "out.json", "--json")
    found = lines(done.out)
    assert [result | {"earlier": []} for result in found] == with_todays_fields(released.answers["1"])
    assert [(each["id"], each["rating"]) for each in found[0]["earlier"][:1]] == [("review-1", "false")]
    assert ("Resuming" in done.err, len(checked)) == (True, 3)
    assert len({result["probabilities"]["true"] for result in released.answers["1"][:-1]}) > 10
    assert not list(released.workspace.glob("mlartifacts/**/__pycache__/findings*"))


@pytest.mark.parametrize("profile", ["cpu", "paper"])
def test_parameters_that_were_never_edited_become_todays_defaults(released, profile):
    upgraded = update_params(released.folder / profile / "params.yaml").model_dump()
    assert upgraded["sources"]["liar_plus"] == str(released.folder / "sample/liar_plus")
    assert upgraded | {"sources": {}} == profile_values(profile) | {"sources": {}}


def test_a_run_keeps_the_users_parameters_and_a_backup_and_says_what_is_new(upgraded):
    params = load_params(upgraded.workspace / "params.yaml")
    assert (params.format, params.edit.beams, list(params.group_topics.domains)) == (3, 2, ["Money", "Votes"])
    assert [path.read_text() for path in upgraded.workspace.glob("params.yaml.*.old")] == [upgraded.params]
    assert "params.yaml: train_detector.kind is new, and is blended." in upgraded.log


def test_the_new_version_meets_the_old_champion_whose_frozen_answers_stay(released, upgraded):
    assert (upgraded.summary["published"]["version"], upgraded.summary["published"]["champion"]) == (3, 3)
    compared = upgraded.summary["decision"]["comparisons"]
    assert {(comparison["rival"], comparison["frozen"]) for comparison in compared} == {(1, False), (1, True)}
    stored = list(released.workspace.glob("mlartifacts/**/frozen-1.parquet"))
    assert len(stored) == 2
    for path in stored:
        assert (upgraded.workspace / path.relative_to(released.workspace)).read_bytes() == path.read_bytes()


def test_old_frozen_corrections_are_scored_again_only_under_another_judge(released, tiny_models):
    registry = Registry.open(None, released.workspace)
    first = find_version(registry, 1)
    unanswered = [
        FrozenSet(registry, first, [], judge).unanswered_by(first) for judge in (tiny_models["edit_judge"], "x")
    ]
    assert [set(claims["kind"]) for claims in unanswered] == [set(), {"correction"}]


def test_the_quarantine_holds_and_the_reviews_are_whole_and_learned_from(released, upgraded, cli):
    assert upgraded.summary["incoming"] == {"quarantined": 40, "taken": 22}
    assert json.loads(cli("-C", upgraded.workspace, "release", "--json").out) == released.quarantine
    assert cli("-C", upgraded.workspace, "export").out == released.export
    store = Store(upgraded.workspace)
    assert [checked.result for checked in store.claims()] == with_todays_fields(released.answers["1"][:4])
    assert [checked.review and checked.review.rating for checked in store.claims()] == [
        "false",
        "mostly-true",
        None,
        None,
    ]


def test_an_old_version_answers_as_it_did_after_the_retraining(released, upgraded, monkeypatch):
    model, expected = claimline.load(2, registry=upgraded.workspace), with_todays_fields(released.answers["2"])
    for row, result in zip(json.loads(released.claims.read_text())[:3], expected, strict=False):
        assert model.check(row["claim"], row["evidence"]) == result | {"id": "1"}

    # A lost process is named, the next call starts another, and that ends with the model.
    model._call._process.kill()
    with monkeypatch.context() as patch, pytest.raises(claimline.ClaimlineError, match="ended without an answer"):
        patch.setattr(model._call._process, "poll", lambda: None)
        model.check("Taxes rose.")
    assert model.embed(["Taxes rose."]).shape == (1, 64)
    process = model._call._process
    del model
    assert process.poll() is not None


@pytest.mark.slow
def test_mlflow_runs_an_old_and_a_new_version_in_one_process_each_with_its_own_code(released, upgraded, cli):
    registry = f"sqlite:///{upgraded.workspace / 'mlflow.db'}"
    done = run(
        sys.executable, "-B", "-c", ANALYST, released.claims, 1, 3, cwd=released.folder, MLFLOW_TRACKING_URI=registry
    )
    new = lines(cli("-C", upgraded.workspace, "check", "--input", released.claims, "--model", "3", "--json").out)
    of_the_model = [{name: row[name] for name in row.keys() - {"earlier", "skipped"}} for row in new[:3]]
    assert lines(done.stdout) == [released.answers["1"][:3], of_the_model]


def test_mlflow_runs_an_old_version_with_its_own_code_beside_the_installed_one(released, monkeypatch):
    import mlflow

    monkeypatch.setattr(sys, "path", list(sys.path))
    manifests = released.workspace.glob("mlartifacts/**/claimline.json")
    folder = next(
        path.parents[1] for path in manifests if (path.parents[1] / "claimline-version.txt").read_text() == "1"
    )
    found = mlflow.pyfunc.load_model(str(folder)).predict(pd.read_json(released.claims)[:3])
    assert found.to_dict("records") == released.answers["1"][:3]


def test_lineage_rollback_and_restore_reach_the_old_version(released, upgraded, cli, tmp_path):
    workspace = shutil.copytree(upgraded.workspace, tmp_path / "workspace")
    account = json.loads(cli("-C", workspace, "lineage", "1", "--json").out)
    assert account == released.lineage | {"aliases": []}
    changes = json.loads(cli("-C", workspace, "lineage", "1", "3", "--json").out)["changes"]
    assert changes["parameters"]["train_detector.kind"] == [None, "blended"]
    assert json.loads(cli("-C", workspace, "rollback", "--json").out)["champion"] == 1

    assert json.loads(cli("-C", workspace, "restore", "1", "--json").out)["not_kept"] == []
    assert list((workspace / "data/incoming").iterdir()) == []
    assert json.loads((workspace / "models/bundle/claimline.json").read_text())["format"] == 1
    assert load_params(workspace / "params.yaml").promotion.margin == 0
    assert cli("-C", workspace, "run", "--dry").code == 0
