"""`init`, and all that `run` refuses before any work."""

import json
import os
import shutil
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from claimline.config.params import Params
from claimline.config.params_file import load_params, render_params, update_params
from claimline.flows.workspace.locking import exclusive
from claimline.system.digests import file_digest
from programs import CHECKOUT, free_port, replace_in, run, serving, set_params


def test_the_checkouts_parameters_are_the_sample_profiles():
    assert (CHECKOUT / "params.yaml").read_text() == render_params(Params())


def test_init_fills_the_current_folder_in_place(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".claimline-init-killed" / "data").mkdir(parents=True)
    assert cli("init", ".").out.endswith("Next: claimline run\n")
    assert load_params(Path("params.yaml")) == Params()


def test_a_letter_that_the_terminal_lacks_is_escaped(tmp_path):
    done = run("claimline", "init", "Zoë", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert done.stdout.startswith(r"Made the workspace Zo\xeb ")


def test_init_reads_corpora_where_they_are(cli, sample, tmp_path):
    shutil.rmtree(sample / "watclaimcheck")
    made = json.loads(cli("init", tmp_path / "new", "--data", sample, "--json").out)
    of_the_judge = {"averitec", "averitec_web", "defacto", "fm2", "vitaminc", "wice"}
    assert (made["profile"], set(made["missing"]) - of_the_judge) == (
        "cpu",
        {"other_editors", "watclaimcheck", "word_vectors"},
    )
    assert of_the_judge <= set(made["missing"])
    assert load_params(tmp_path / "new" / "params.yaml").sources.multifc == str(sample / "multifc")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample"], "already exists and is not an empty folder"),
        (["new", "--data", "nowhere"], "nowhere is not a folder"),
        (["new", "--data", "sample/liar_plus"], "LIAR-PLUS not found"),
        (["new", "--profile", "sample", "--data", "sample"], "Add --profile cpu"),
    ],
)
def test_a_wrong_init_makes_nothing(cli, sample, monkeypatch, arguments, message):
    monkeypatch.chdir(sample.parent)
    done = cli("init", *arguments)
    assert (done.code, message in done.err) == (2, True)
    assert list(sample.parent.iterdir()) == [sample]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  beams:", "  beems:", "edit.beems is not a parameter. Did you mean beams?"),
        ("train_editor:", "Train_Editor:", "Train_Editor is not a parameter. Did you mean train_editor?"),
        ("files: {}", "files: {a.csv: {sheets: May}}", "a.csv.sheets is not a parameter. Did you mean sheet?"),
        ("beams: 6", "beams: five", "edit.beams is five, but input should be a valid integer"),
        ("beams: 6", "beams: 0", "edit.beams is 0, but input should be greater than or equal to 2"),
        ("beams: 6", "beams: [6", "not valid YAML"),
        ("lessons: 200", "lessons: 0", "edit.masker is learned, but train_editor.lessons is 0"),
        ("profile: sample", "profile: gpu", "profile is gpu, expected one of sample, cpu"),
        ("profile: sample", "profile: cpu", "profile is cpu, but sources names the invented sample"),
        ("format: 3", "format: 4", "has format 4, and this Claimline reads up to 3"),
        ("data/sample/liar_plus", "data/liar_plu", "LIAR-PLUS not found in"),
        ("data/sample/multifc", "data/multfc", "correct sources.multifc"),
        ("llm: Hugging", "llm: ./Hugging", "correct models.llm"),
    ],
)
def test_a_wrong_parameter_is_refused_before_any_work(cli, workspace, old, new, message):
    replace_in(workspace / "params.yaml", old, new)
    written = (workspace / "params.yaml").read_text()
    done = cli("run")
    assert (done.code, done.out) == (2, "")
    assert message in done.err
    assert (workspace / "params.yaml").read_text() == written
    assert not (workspace / "mlflow.db").exists()


def test_a_parameter_that_is_left_out_comes_from_the_profile(workspace):
    (workspace / "params.yaml").write_text("profile: cpu\nedit:\n  beams: 2  # mine\n")
    params = update_params(workspace / "params.yaml")
    assert (params.edit.beams, params.tag_roles.pairs, params.argue.arguer) == (2, 400, "extractive")
    assert "beams: 2  # mine" in (workspace / "params.yaml").read_text()
    assert "wording_layers: 13" in (workspace / "params.yaml").read_text()


def test_a_new_corpus_gets_its_folder_and_a_known_one_that_has_gone_stops_the_run(cli, workspace):
    shutil.rmtree(workspace / "data/sample/multifc")
    assert "data/sample/multifc is missing" in cli("run", "--dry").err
    replace_in(workspace / "params.yaml", "  multifc: data/sample/multifc\n", "")
    assert (cli("run", "--dry").code, (workspace / "data/sample/multifc/train.tsv").is_file()) == (0, True)


class NotFound(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)


def test_a_model_that_cannot_be_downloaded_stops_the_run_before_any_stage(workspace):
    set_params(workspace, models={"encoder": "nobody/nothing"})
    with serving(NotFound) as hub:
        causes = {hub: "the hub answered HTTP 404", f"http://127.0.0.1:{free_port()}": "the hub is out of reach"}
        for address, cause in causes.items():
            said = run("claimline", "run", cwd=workspace, code=1, HF_ENDPOINT=address).stderr
            assert f"nobody/nothing could not be downloaded ({cause})" in said
            assert "correct models.encoder" in said
    assert not (workspace / "dvc.lock").exists()


def test_a_dry_run_lists_a_target_and_what_it_needs(cli, workspace):
    stages = json.loads(cli("run", "tag_roles", "--dry", "--json").out)["stages"]
    assert stages == [
        {"name": name, "status": "would run", "reasons": ["it has not run yet"]}
        for name in ("ingest_paraphrases", "ingest_treebank", "train_tagger", "tag_roles")
    ]
    assert "Did you mean tag_roles?" in cli("run", "tag_role").err


def test_an_older_graph_is_replaced_and_an_edited_one_is_kept(cli, workspace):
    graph, record = workspace / "dvc.yaml", workspace / ".claimline" / "graph"
    current = graph.read_text()
    for edit, kept in (("", []), ("# mine\n", ["stages: {}\n# mine\n"])):
        graph.write_text("stages: {}\n")
        record.write_text(file_digest(graph))
        graph.write_text(f"stages: {{}}\n{edit}")
        assert cli("run", "ingest_liar", "--dry").code == 0
        assert graph.read_text() == current
        assert [path.read_text() for path in workspace.glob("*.old")] == kept


def test_two_runs_never_share_a_workspace(cli, workspace):
    with exclusive(workspace, "run"):
        done = cli("run")
    assert done.code == 1
    assert done.err.startswith(f"{workspace} is held by `claimline run`, process {os.getpid()} on ")


@pytest.mark.parametrize(
    ("command", "message"),
    [(["run"], "is not a workspace"), (["models"], "no registry"), (["check", "A claim."], "no registry")],
)
def test_a_folder_that_is_no_workspace_is_refused_and_left_empty(cli, tmp_path, command, message):
    done = cli("-C", tmp_path, *command)
    assert (done.code, message in done.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_registry_that_is_down_is_named_without_its_password(cli, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    place = f"127.0.0.1:{free_port()}"
    done = cli("models", "--registry", f"http://ann:hunter2@{place}")
    assert done.code == 1
    assert done.err.startswith(f"The registry at http://{place} cannot be used: it does not answer")
    assert "hunter2" not in done.err


@pytest.mark.parametrize(
    ("address", "message"),
    [("ann:hunter2@127.0.0.1:1", "has no scheme"), ("mssql+pyodbc://ann:hunter2@127.0.0.1:1/a", "the driver pyodbc")],
)
def test_a_registry_without_a_scheme_or_a_driver_is_explained(cli, address, message):
    said = cli("models", "--registry", address).err
    assert (message in said, "hunter2" in said) == (True, False)
