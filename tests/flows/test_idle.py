"""A run with nothing to do, and `--help`, which both answer before any framework is imported."""

import json
import os
import shutil
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from claimline.cli.main import _parser
from claimline.config.defaults import RECORD
from claimline.flows.idle_check import leave_stamp
from claimline.flows.planning import make_plan
from claimline.flows.steps import Run
from claimline.flows.workspace import stamp
from claimline.flows.workspace.stamp import STAMP, Stamp, call_of, standing_stamp
from claimline.registry.connection import Registry
from claimline.system.file_signatures import outwait, signature_of
from claimline.system.fingerprints import PACKAGE
from programs import replace_in, run

STAGE = "ingest_paraphrases"
FRAMEWORKS = {"dvc", "prefect", "mlflow", "great_expectations", "pandas", "numpy", "torch", "huggingface_hub", "httpx"}


def imported_by(*arguments, cwd):
    done = run(sys.executable, "-X", "importtime", "-m", "claimline", *arguments, cwd=cwd)
    return done.stdout, {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """One real run of one stage, whose source lies outside the workspace, and then a second."""
    parent = tmp_path_factory.mktemp("idle")
    run("claimline", "init", workspace := parent / "workspace", cwd=parent)
    (workspace / "data/sample/paraphrases").rename(parent / "paraphrases")
    replace_in(workspace / "params.yaml", "data/sample/paraphrases", str(parent / "paraphrases"))
    (parent / "remote").mkdir()
    (parent / "remote" / "object").write_text("pushed")
    run("dvc", "remote", "add", "--default", "store", parent / "remote", cwd=workspace)
    first = json.loads(run("claimline", "run", STAGE, "--json", cwd=workspace).stdout)
    second, imported = imported_by("run", STAGE, "--json", cwd=workspace)
    left = Stamp(**json.loads((workspace / STAMP).read_bytes()))
    return SimpleNamespace(workspace=workspace, stamp=left, first=first, second=json.loads(second), imported=imported)


def stamp_again(workspace, registry=None):
    (workspace / STAMP).unlink(missing_ok=True)
    done = Run(make_plan(workspace, [STAGE]), Registry.open(registry, workspace))
    leave_stamp(done, [STAGE], call_of(workspace, [STAGE], registry))


def stands(workspace, targets=(STAGE,), registry=None):
    return standing_stamp(workspace, call_of(workspace, targets, registry)) is not None


@pytest.fixture
def stamped(finished):
    """The run's own stamp, signed again since earlier tests have touched its files."""
    outwait(signature := signature_of(finished.stamp.paths))
    replace(finished.stamp, signature=signature.digest).write(finished.workspace)
    assert stands(finished.workspace)
    return finished.workspace


def test_the_run_after_a_finished_one_gives_its_summary_and_imports_no_framework(finished):
    assert [stage["status"] for stage in finished.first["stages"]] == ["ran"]
    assert finished.second == finished.first | {"stages": [{"name": STAGE, "status": "up to date", "seconds": 0}]}
    assert finished.imported & {"claimline", *FRAMEWORKS} == {"claimline"}


def test_named_stages_publish_nothing(stamped, cli):
    assert "Nothing is published from named stages" in cli("-C", stamped, "run", STAGE).out


@pytest.mark.parametrize(
    "pattern",
    [
        *("../paraphrases/*", "../remote/object", "data/paraphrases/*", "params.yaml", "dvc.yaml", "dvc.lock", RECORD),
        *("mlflow.db", ".dvc/config", ".dvc/cache/files/md5/*/*", "data/batches.json", ".claimline/flow-run"),
    ],
)
def test_a_rewritten_file_is_noticed_even_with_its_old_size_and_mtime(stamped, pattern):
    file = next(path for path in stamped.glob(pattern) if path.is_file())
    before = file.stat()
    file.chmod(0o644)
    file.write_bytes(file.read_bytes())
    file.chmod(before.st_mode)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not stands(stamped)


@pytest.mark.parametrize("name", ["data/incoming/reviews.jsonl", "mlartifacts/model", ".dvc/config.local"])
def test_a_new_file_is_noticed(stamped, name):
    (stamped / name).parent.mkdir(exist_ok=True)
    (stamped / name).touch()
    assert not stands(stamped)
    (stamped / name).unlink()


def test_reading_the_registry_leaves_the_stamp_and_writing_to_it_does_not(stamped, cli):
    assert (cli("-C", stamped, "models").code, stands(stamped)) == (0, True)
    Registry.open(None, stamped).client.create_registered_model("other")
    assert not stands(stamped)


def test_a_stamp_answers_only_the_call_that_left_it(stamped, tmp_path, monkeypatch):
    assert (stands(stamped, targets=[]), stands(stamped, registry=str(tmp_path))) == (False, False)
    assert not stands(shutil.copytree(stamped, tmp_path / "copy"))
    for name in ("MLFLOW_TRACKING_URI", "CLAIMLINE_WEBHOOK", "OPENLINEAGE_URL", "PREFECT_API_URL"):
        with monkeypatch.context() as patch:
            patch.setenv(name, "http://127.0.0.1:1")
            assert not stands(stamped)
    (stamped / STAMP).write_text('{"call": ')
    assert not stands(stamped)


def test_edited_code_makes_another_call_and_compiled_code_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(stamp, "PACKAGE", package := shutil.copytree(PACKAGE / "tasks", tmp_path / "package"))
    before = call_of(tmp_path, [], None)
    (package / "__pycache__").mkdir(exist_ok=True)
    (package / "__pycache__" / "new.pyc").touch()
    assert call_of(tmp_path, [], None) == before
    replace_in(package / "support/stage.py", "indent=2", "indent=10")
    assert call_of(tmp_path, [], None) != before


def test_an_upgraded_library_makes_another_call(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    before = call_of(tmp_path, [], None)
    (tmp_path / "transformers-99.0.dist-info").mkdir()
    assert call_of(tmp_path, [], None) != before


def test_no_stamp_is_left_if_a_source_changed_during_the_run(stamped):
    (late := stamped.parent / "paraphrases" / "late.txt").touch()
    stamp_again(stamped)
    late.unlink()
    assert not (stamped / STAMP).exists()
    stamp_again(stamped)
    assert stands(stamped)


def test_no_stamp_is_left_if_a_server_holds_the_registry_or_the_remote(stamped):
    stamp_again(stamped, "http://127.0.0.1:1")
    assert not (stamped / STAMP).exists()
    (local := stamped / ".dvc/config.local").write_text("['remote \"store\"']\nurl = http://127.0.0.1:1/dvc\n")
    stamp_again(stamped)
    local.unlink()
    assert not (stamped / STAMP).exists()


def test_a_signature_is_trusted_only_once_the_clock_has_left_its_newest_file_behind(tmp_path, monkeypatch):
    (tmp_path / "loop").symlink_to(tmp_path)
    (file := tmp_path / "file").write_text("a")
    signature = signature_of([tmp_path])
    assert outwait(signature)
    assert time.time_ns() >= signature.racy_until > file.stat().st_ctime_ns
    file.write_text("b")
    assert signature_of([tmp_path]).digest != signature.digest
    monkeypatch.setattr(time, "time_ns", lambda: signature.racy_until - 60 * 10**9)
    assert not outwait(signature)


def test_help_imports_no_library(tmp_path):
    (commands,) = (action.choices for action in _parser()._actions if action.dest == "command")
    for command in ([], *([name] for name in commands)):
        said, imported = imported_by(*command, "--help", cwd=tmp_path)
        assert said.startswith(" ".join(["usage: claimline", *command]))
        assert imported & {"claimline", "pydantic", "ruamel", "psutil", *FRAMEWORKS} == {"claimline"}
