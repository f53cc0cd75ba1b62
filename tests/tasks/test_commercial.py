"""`terms.commercial`, and what a card says that a model was made from."""

import json
import shutil

import pandas as pd
import pytest

from claimline.corpora.support.catalogue import CORPORA
from claimline.corpora.support.completeness import STAND_IN
from claimline.flows.planning import make_plan
from claimline.flows.workspace.files import create_workspace
from claimline.tasks.support.code import sources_of
from claimline.text.yaml import read_yaml
from layouts import write_evidence_corpora
from programs import CHECKOUT, set_params
from tiny_models import QUICK

BARRED = ("LIAR-PLUS (", "AVeriTeC", "DeFacto", "MultiFC", "WatClaimCheck", "CheckThat")


def test_every_stage_that_reads_a_restricted_corpus_depends_on_the_terms():
    stages = read_yaml(CHECKOUT / "dvc.yaml")["stages"]
    reading = {
        name for name, stage in stages.items() if not all(CORPORA[each].commercial for each in sources_of(stage))
    }
    # The parameters refuse to train that one.
    assert {name for name in reading if "terms" not in stages[name]["params"]} == {"train_nli"}


@pytest.mark.parametrize(
    ("sections", "target", "message"),
    [
        ({"terms": {"permitted": ["liar"]}}, "ingest_liar", "terms.permitted names liar, expected some of"),
        ({"terms": {"commercial": True}, "train_nli": {"pairs": 9}}, "ingest_liar", "rules out sources.nli"),
        ({"terms": {"commercial": True}}, "study", "The study reads corpora that terms.commercial rules out"),
    ],
)
def test_what_would_break_the_terms_is_refused(workspace, cli, sections, target, message):
    set_params(workspace, **sections)
    done = cli("run", target, "--dry")
    assert (done.code, message in done.err) == (2, True)


def test_a_permitted_corpus_comes_in_and_the_others_stay_out(workspace, run_stages):
    set_params(workspace, terms={"commercial": True, "permitted": ["multifc"]})
    run_stages("ingest_claims")
    assert set(pd.read_parquet("data/claims/claims.parquet")["corpus"]) == {"multifc"}


@pytest.mark.slow
def test_the_graph_runs_without_the_restricted_corpora(sample, tiny_models, tmp_path, run_stages, monkeypatch):
    create_workspace(workspace := tmp_path / "cpu", "cpu", write_evidence_corpora(sample))
    monkeypatch.chdir(workspace)
    shutil.rmtree(sample / "liar_plus")
    (sample / "liar_plus").mkdir()
    sizes = {name: values for name, values in QUICK.items() if name != "group_topics"}
    set_params(workspace, models=tiny_models, terms={"commercial": True}, train_checker={"wording_layers": 1}, **sizes)
    run_stages(*make_plan(workspace, []).may_run)

    titles = {"FM2", "VitaminC", "WiCE"}
    assert set(pd.read_parquet("data/splits/claims.parquet")["corpus_title"]) == {*titles, STAND_IN}
    judged = pd.read_parquet("data/held_out/claims.parquet").query("kind == 'evidence'")
    assert set() < set(judged["domains"].explode()) <= titles
    cards = {path.stem: path.read_text() for path in workspace.glob("models/bundle/*.md")}
    assert [name for name in BARRED for card in cards.values() if f"\n| {name}" in card] == []
    assert "Invented claims stand in" in cards["claimline"]
    assert "of the published" not in cards["claimline"]
    assert [name for name in sorted(cards) if "| Paraphrase pairs" in cards[name]] == ["claimline", "claimline-editor"]
    assert [name for name, card in cards.items() if "lessons (corrections" not in card] == ["claimline-checker"]
    terms = json.loads((workspace / "models/bundle/terms.json").read_text())
    assert {each["name"].split()[0] for each in terms if each["kind"] == "corpus"} == {
        *titles,
        "Claimline's",
        "Paraphrase",
        "The",
    }
    assert {each["name"] for each in terms if each["kind"] == "model"} == {
        tiny_models[role] for role in ("encoder", "nli", "checker", "editor")
    }
