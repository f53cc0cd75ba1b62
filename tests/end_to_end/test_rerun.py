"""A copy of the trained workspace, in another place, with one thing changed."""

import json
import shutil

import pytest

import claimline
from claimline.registry import publishing
from claimline.registry.bundling import write_manifests
from claimline.registry.connection import Registry
from claimline.registry.publishing import finish_interrupted, publish
from claimline.registry.versions import aliases_of
from programs import linked_copy, replace_in, run, set_params


@pytest.fixture
def copy(real, tmp_path):
    folder = linked_copy(real.workspace, tmp_path / "moved")
    yield folder
    shutil.rmtree(folder)


def test_an_editor_parameter_reruns_neither_checker_nor_detector(copy, cli):
    set_params(copy, train_editor={"learning_rate": 0.0002})
    stages = json.loads(cli("-C", copy, "run", "--dry", "--json").out)["stages"]
    stale = {stage["name"]: stage["reasons"] for stage in stages if stage["status"] != "up to date"}
    assert list(stale) == ["train_editor", "train_ranker", "edit", "judge_edits", "evaluate", "bundle"]
    assert stale["train_editor"] == ["parameter train_editor changed"]


def test_a_new_editor_makes_no_new_checker_or_detector_and_a_killed_registration_is_finished(copy, cli, monkeypatch):
    registry, bundle = Registry.open(None, copy), copy / "models" / "bundle"
    (bundle / "editor" / "notes.txt").write_text("changed")
    settings = json.loads((bundle / "claimline.json").read_text())["settings"]
    write_manifests(bundle, "sample", settings, json.loads((copy / "reports/metrics.json").read_text()), {"llm": ""})

    def killed(*_, **__):
        raise KeyboardInterrupt

    for step in ("store", "_finish"):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(publishing, step, killed)
            publish(registry, bundle, {}, {}, dict)
        assert len(cli("-C", copy, "models", "--json").out.splitlines()) == 4
    finish_interrupted(registry)
    assert len(list(copy.glob("mlartifacts/**/MLmodel"))) == 5
    assert publish(registry, bundle, {}, {}, dict).registered == ["claimline/2"]
    tags = registry.client.get_model_version("claimline", 2).tags
    assert [tags[f"component.claimline-{part}"] for part in ("checker", "detector", "editor")] == ["1", "1", "2"]
    assert "claimline/1 (sample)" in cli("-C", copy, "check", "A claim.").out
    assert "claimline/2 (sample)" in cli("-C", copy, "check", "A claim.", "--model", "2").out


@pytest.mark.slow
def test_a_bad_source_stops_the_run_with_its_message_and_the_champion_stays(copy):
    replace_in(copy / "data/sample/liar_plus/val2.tsv", "90098.json\thalf-true", "90098.json\thalf-ture")
    done = run("claimline", "run", cwd=copy, code=2)
    assert done.stdout == ""
    assert done.stderr.splitlines()[-2].startswith('ingest_liar: data/sample/liar_plus/val2.tsv, row 2: rating "half-t')
    assert not (copy / "data" / "liar").exists()
    assert aliases_of(Registry.open(None, copy), "claimline") == {"champion": "1"}


@pytest.mark.slow
def test_plain_dvc_runs_a_stage_and_the_flow_takes_it_as_done_from_any_folder(copy, cli, monkeypatch):
    set_params(copy, tag_roles={"pairs": 20})
    run("dvc", "repro", "tag_roles", cwd=copy)
    for folder in (copy.parent, copy, copy / "reports"):
        monkeypatch.chdir(folder)
        stages = json.loads(cli("-C", copy, "run", "train_editor", "--dry", "--json").out)["stages"]
        assert [stage["reasons"] for stage in stages] == [*[[]] * 9, ["input data/roles/pairs.parquet changed"]]


def test_a_moved_workspace_loads_its_own_models(copy):
    (next(copy.glob("mlartifacts/**/claimline.json"))).unlink()
    with pytest.raises(claimline.ClaimlineError, match=f"{copy}/mlartifacts/.* is missing"):
        claimline.load(registry=copy)


def test_a_model_that_is_scored_again_shows_its_new_figures_and_keeps_its_old_run(copy):
    registry, bundle = Registry.open(None, copy), copy / "models" / "bundle"
    manifest = json.loads((bundle / "claimline.json").read_text())
    (bundle / "claimline.json").write_text(json.dumps(manifest | {"metrics": {"editor_share_edited": 0.123}}))
    assert publish(registry, bundle, {"liar_plus": "new"}, {}, dict).registered == []
    version = registry.client.get_model_version("claimline", 1)
    assert {key: value for key, value in version.tags.items() if key.startswith(("metric.", "data."))} == {
        "metric.editor_share_edited": "0.123",
        "data.liar_plus": "new",
    }
    assert registry.client.get_run(version.tags["run.evaluate"]).data.metrics == {"editor_share_edited": 0.123}
    assert registry.client.get_run(version.run_id).data.metrics == manifest["metrics"]


def test_a_model_of_a_later_format_or_with_an_unknown_setting_is_refused(copy):
    replace_in(manifest := next(copy.glob("mlartifacts/**/claimline.json")), '"format": 2', '"format": 3')
    with pytest.raises(claimline.ClaimlineError, match="has format 3"):
        claimline.load(registry=copy)
    replace_in(manifest, '"format": 3', '"format": 2')
    replace_in(manifest, '"beams"', '"masks"')
    with pytest.raises(claimline.ClaimlineError, match="a setting that its code cannot use: masks"):
        claimline.load(registry=copy)
