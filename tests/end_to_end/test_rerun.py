"""A copy of the trained workspace, in another place, with one thing changed."""

import json
import os
import shutil

import pytest

import claimline
from claimline.registry.connection import Registry
from claimline.registry.publishing import publish
from claimline.registry.versions import aliases_of
from programs import replace_in, run, set_params


@pytest.fixture
def copy(trained, tmp_path):
    def link_if_large(source, target):
        (os.link if source.endswith(".safetensors") or "/cache/files/" in source else shutil.copy2)(source, target)

    folder = shutil.copytree(str(trained.workspace), tmp_path / "moved", copy_function=link_if_large)
    yield folder
    shutil.rmtree(folder)


def test_an_editor_parameter_reruns_neither_checker_nor_detector(copy, cli):
    set_params(copy, train_editor={"learning_rate": 0.0002})
    assert "parameter train_editor changed" in cli("-C", copy, "run", "--dry").out
    summary = json.loads(run("claimline", "run", "--json", cwd=copy).stdout)
    ran = [stage["name"] for stage in summary["stages"] if stage["status"] == "ran"]
    assert ran == ["train_editor", "edit", "judge_edits", "evaluate", "bundle"]
    assert summary["published"]["registered"] == ["claimline-editor/2", "claimline/2"]
    listed = map(json.loads, cli("-C", copy, "models", "--json").out.splitlines())
    assert {each["name"]: each["version"] for each in listed if each["aliases"] == ["champion"]} == {
        "claimline": 2,
        "claimline-checker": 1,
        "claimline-detector": 1,
        "claimline-editor": 2,
    }
    assert "claimline/1 (sample)" in cli("-C", copy, "check", "A claim.", "--model", "1").out


def test_a_bad_source_stops_the_run_with_its_message_and_the_champion_stays(copy):
    replace_in(copy / "data/sample/liar_plus/val2.tsv", "90098.json\thalf-true", "90098.json\thalf-ture")
    done = run("claimline", "run", cwd=copy, code=2)
    assert done.stdout == ""
    assert done.stderr.splitlines()[-2].startswith('ingest_liar: data/sample/liar_plus/val2.tsv, row 2: rating "half-t')
    assert not (copy / "data" / "liar").exists()
    assert aliases_of(Registry.open(None, copy), "claimline") == {"champion": "1"}


def test_plain_dvc_runs_a_stage_and_the_flow_takes_it_as_done_from_any_folder(copy, cli, monkeypatch):
    set_params(copy, tag_roles={"pairs": 10})
    run("dvc", "repro", "tag_roles", cwd=copy)
    for folder in (copy.parent, copy, copy / "reports"):
        monkeypatch.chdir(folder)
        stages = json.loads(cli("-C", copy, "run", "train_editor", "--dry", "--json").out)["stages"]
        assert [stage["reasons"] for stage in stages] == [*[[]] * 4, ["input data/roles/pairs.parquet changed"]]


def test_a_moved_workspace_loads_its_own_models(copy):
    (next(copy.glob("mlartifacts/**/claimline.json"))).unlink()
    with pytest.raises(claimline.ClaimlineError, match=f"{copy}/mlartifacts/.* is missing"):
        claimline.load(registry=copy)


def test_the_other_aliases_follow_the_champion_after_a_kill(copy):
    registry = Registry.open(None, copy)
    registry.client.delete_registered_model_alias("claimline-editor", "champion")
    assert publish(registry, copy / "models" / "bundle", {}, {}, last_published=None).registered == []
    assert aliases_of(registry, "claimline-editor") == {"champion": "1"}


def test_a_model_that_is_scored_again_shows_its_new_figures_and_keeps_its_old_run(copy):
    registry, bundle = Registry.open(None, copy), copy / "models" / "bundle"
    manifest = json.loads((bundle / "claimline.json").read_text())
    (bundle / "claimline.json").write_text(json.dumps(manifest | {"metrics": {"editor_share_edited": 0.123}}))
    assert publish(registry, bundle, {"liar_plus": "new"}, {}, last_published=None).registered == []
    version = registry.client.get_model_version("claimline", 1)
    assert {key: value for key, value in version.tags.items() if key.startswith(("metric.", "data."))} == {
        "metric.editor_share_edited": "0.123",
        "data.liar_plus": "new",
    }
    assert registry.client.get_run(version.tags["run.evaluate"]).data.metrics == {"editor_share_edited": 0.123}
    assert registry.client.get_run(version.run_id).data.metrics == manifest["metrics"]


def test_a_sample_model_never_displaces_a_real_one(copy):
    registry = Registry.open(None, copy)
    first = registry.client.get_model_version("claimline", 1)
    source = registry.client.get_model_version_download_uri("claimline", 1)
    registry.client.create_model_version("claimline", source, tags=first.tags | {"profile": "cpu", "digest": "x"})
    registry.client.set_registered_model_alias("claimline", "champion", 2)
    published = publish(registry, copy / "models" / "bundle", {}, {}, last_published=None)
    assert (published.version, published.champion) == (1, 2)


def test_a_model_of_a_later_format_or_with_an_unknown_setting_is_refused(copy):
    replace_in(manifest := next(copy.glob("mlartifacts/**/claimline.json")), '"format": 1', '"format": 2')
    with pytest.raises(claimline.ClaimlineError, match="has model format 2"):
        claimline.load(registry=copy)
    replace_in(manifest, '"format": 2', '"format": 1')
    replace_in(manifest, '"beams"', '"masks"')
    with pytest.raises(claimline.ClaimlineError, match="a setting that this Claimline cannot use: masks"):
        claimline.load(registry=copy)
