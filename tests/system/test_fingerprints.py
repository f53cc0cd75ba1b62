import sys

import pytest

from claimline.system.fingerprints import libraries_used
from claimline.tasks.support.code import GRAPHS, STORE, module_of, write_fingerprints
from claimline.text.yaml import read_yaml
from installed import copy_of_package
from programs import CHECKOUT, replace_in, run

PROGRAM = "from pathlib import Path; from claimline.flows.workspace.files import refresh; refresh(Path())"
CHANGE = ("\nfrom ", "\nCHANGED = 1\nfrom ")


@pytest.fixture
def package(tmp_path):
    return copy_of_package(tmp_path / "site")


@pytest.fixture
def changed(workspace, package):
    """The stages whose fingerprint has changed since the last call, under an installed copy of the code."""

    def read():
        return {path.name: path.read_text() for path in (workspace / ".claimline" / "code").iterdir()}

    def stages():
        before = read()
        run(sys.executable, "-c", PROGRAM, cwd=workspace, PYTHONPATH=str(package.parent))
        return {name for name, digest in read().items() if digest != before[name]}

    return stages


def test_a_change_of_code_or_of_a_bundled_file_reaches_only_the_stages_that_use_it(package, changed):
    replace_in(package / "methods/editing/correcting.py", *CHANGE)
    assert changed() == {"edit", "bundle", "study_editors"}
    replace_in(package / "corpora/liar_plus.py", *CHANGE)
    replace_in(package / "resources/templates/page.html", "<body>", "<body >")
    assert changed() == {"ingest_liar", "study_detectors", "bundle", "study_tables"}
    replace_in(package / "corpora/multifc.py", *CHANGE)
    replace_in(package / "resources/workspace/sample/ewt_propbank/dev.conll", "\n", "\n\n")
    replace_in(package / "resources/lessons/triples.jsonl", "the", "a")
    assert changed() == {
        "ingest_claims",
        "bundle",
        "ingest_treebank",
        "train_detector",
        "read_evidence",
        "train_judge",
        "gather_corrections",
        "evaluate",
    }


def test_comments_the_command_line_and_what_only_reports_reach_none(package, changed):
    replace_in(package / "records.py", '"""What flows', '# A comment.\n\n"""All that flows')
    for file in ("cli/main.py", "system/progress.py", "errors.py", "inference/sharding.py"):
        replace_in(package / file, *CHANGE)
    assert changed() == set()


def test_an_upgraded_library_reaches_the_stages_that_compute_with_it(package, changed):
    def upgrade(name):
        (folder := package.with_name(f"{name}-99.0.dist-info")).mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: 99.0\n")

    upgrade("transformers")
    upgrade("pydantic")
    stale = changed()
    assert {"retrieve", "argue", "train_detector", "train_editor", "edit", "evaluate", "bundle"} <= stale
    assert not stale & {"ingest_liar", "ingest_claims", "assign_splits", "group_topics", "ingest_paraphrases"}


def test_every_library_that_a_stage_computes_with_is_found_under_its_installed_name():
    stages = [name for graph in GRAPHS for name in read_yaml(CHECKOUT / graph)["stages"]]
    versions = libraries_used(*map(module_of, stages))
    assert [name for name, version in versions.items() if version is None] == []
    assert {"torch", "transformers", "scikit-learn", "numba"} <= set(versions)


def test_new_weights_in_a_models_folder_reach_the_stages_that_use_it(tmp_path):
    def recorded():
        write_fingerprints(tmp_path, read_yaml(CHECKOUT / "dvc.yaml")["stages"])
        return {file.name: file.read_text() for file in (tmp_path / STORE / "code").iterdir()}

    (tmp_path / "params.yaml").write_text("models: {editor: ./mine, reader: owner/model, second_reader: null}")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/model.safetensors").write_bytes(b"one")
    before = recorded()
    (tmp_path / "mine/model.safetensors").write_bytes(b"one")
    assert recorded() == before
    (tmp_path / "mine/model.safetensors").write_bytes(b"two")
    assert {name for name, code in recorded().items() if code != before[name]} == {"train_editor", "train_ranker"}
