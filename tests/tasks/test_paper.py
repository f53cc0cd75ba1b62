"""The `paper` profile's code path, and the study, on the sample's corpora with tiny models in place of its own."""

import json
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from claimline.checking.chain import Chain
from claimline.config.params import Params, PretrainedModels, profile_values
from claimline.config.protocol import departures
from claimline.errors import ClaimlineError, InputError
from claimline.evaluation.study.tables import LARGER_SYSTEMS, SYSTEMS, tables_of
from claimline.flows.workspace.files import create_workspace
from claimline.inference.models.files import model_digest
from claimline.text.yaml import read_yaml
from programs import CHECKOUT, free_port, llm_server, run, set_params

STAGES, STUDY = (list(read_yaml(CHECKOUT / name)["stages"]) for name in ("dvc.yaml", "study/dvc.yaml"))
ONCE = {"epochs": 1}


@pytest.fixture
def paper(sample, tmp_path, monkeypatch):
    create_workspace(tmp_path / "paper", "paper", sample)
    monkeypatch.chdir(tmp_path / "paper")
    return tmp_path / "paper"


@pytest.fixture
def served(tiny_models, tmp_path):
    with llm_server(tiny_models["llm"], tmp_path / "server.log") as url:
        yield SimpleNamespace(url=url, model=tiny_models["llm"])


@pytest.fixture
def finished(paper, sample, served, tiny_models, run_stages):
    set_params(
        paper,
        sources={"multifc": str(sample / "multifc")},
        models=tiny_models | dict.fromkeys(["checker", "detector", "nli"], tiny_models["encoder"]),
        llm={"backend": "openai", "url": served.url, "concurrency": 2},
        ingest_claims={"documents": 1},
        group_topics={"domains": {"Money": ["Economy", "Taxes", "State Budget"], "Votes": ["Elections", "Jobs"]}},
        argue={"refinements": 1, "max_tokens": 8, "judge": "nli"},
        train_retriever=ONCE,
        train_nli=ONCE,
        read_evidence={"lessons": 20},
        give_verdicts={"claims": 30},
        train_checker=ONCE,
        train_detector=ONCE,
        train_tagger={"backend": "builtin", "batch_size": 8},
        gather_corrections={"for_ranker": 6},
        train_editor=ONCE,
        tag_roles={"pairs": 10},
        edit={"claims": 2},
    )
    run_stages(*STAGES)


@pytest.mark.usefixtures("finished")
def test_paper_runs_from_its_sources_to_a_model_that_calls_its_server(
    paper, served, tiny_models, run_stages, monkeypatch
):
    manifest = paper / "models" / "bundle" / "claimline.json"
    declared = json.loads(manifest.read_text())
    assert declared["servers"] == {"llm": {"backend": "openai", "model": served.model, "url": served.url}}
    assert ("llm" in declared["folders"], any(each.startswith("openai==") for each in declared["requirements"])) == (
        False,
        True,
    )
    assert model_digest(paper / "models/bundle/nli") == model_digest(paper / "models/nli")
    assert pd.read_parquet("data/shortened/sentences.parquet")["sentences"].max() <= 2
    (result,) = Chain(manifest, "1").predict([dict.fromkeys(["claim", "evidence"], "The ferry carries 900 people.")])
    assert (bool(result["rating"]), [each["source"] for each in result["arguments"]]) == (True, ["document 1"])
    monkeypatch.setenv("CLAIMLINE_LLM_URL", url := f"http://127.0.0.1:{free_port()}/v1")
    with pytest.raises(ClaimlineError, match=f"at {url} does not answer"):
        Chain(manifest, "1")

    set_params(paper, models={"edit_judge": tiny_models["reader"]})
    with pytest.raises(InputError, match=r"models\.edit_judge is models\.reader"):
        run_stages("judge_edits")


@pytest.mark.slow
@pytest.mark.usefixtures("finished")
def test_the_study_runs_on_the_paper_profile(paper, sample, tiny_models, run_stages):
    set_params(
        paper,
        models={"larger_llm": tiny_models["llm"]},
        llm={"backend": "transformers"},
        study={"train": 4, "validation": 1, "test": 2},
        study_judges={"arguments": 2},
        study_encoder=ONCE,
        study_seq2seq=ONCE,
        study_shorten={"rulings": 2},
        study_detectors=ONCE | {"claims": 16},
        study_editors={"claims": 1},
    )
    edited = pd.read_parquet("data/edits/claims.parquet")
    edited.assign(edited="Nobody said so.").to_csv(sample / "other_editors" / "tailor.csv", index=False)
    run_stages(*STUDY)
    metrics = json.loads((paper / "reports/study/metrics.json").read_text())
    ratings = pd.read_parquet("reports/study/predictions/checker.parquet")
    assert set(ratings["system"]) == {*SYSTEMS, *LARGER_SYSTEMS}
    cells = ratings.query("system == 'encoder'").groupby(["train_domain", "test_domain"])
    scores = cells.apply(lambda rows: f1_score(rows["gold"], rows["predicted"], average="macro"))
    overall, larger, *_ = tables = tables_of(metrics)
    assert larger.rows[0][:2] == ["MAGIC, encoder checker", f"{scores.mean():.3f} ± {scores.std(ddof=0):.3f}"]
    assert (len(overall.rows), len(tables)) == (len(SYSTEMS), 16)
    assert [(figures["judge"], figures["refined"], figures["arguments"]) for figures in metrics["alignment"]] == [
        (judge, refined, 2) for judge in ("nli", "llm") for refined in (False, True)
    ]
    recalls = {name: cuts["3"]["recall"]["value"] for name, cuts in metrics["retrieval"]["systems"].items()}
    assert min(recalls["claimline"], recalls["bm25"]) > recalls["chance"]
    assert "Zero-shot larger LLM" in (paper / "reports/study/index.html").read_text()
    verdicts = pd.read_parquet("reports/study/predictions/detector.parquet").query("system == 'transformer-shortened'")
    reported = metrics["detector"]["systems"]["transformer-shortened"]
    assert {gold: sum(row.values()) for gold, row in reported["confusion"].items()} == dict(
        verdicts["gold"].value_counts()
    )
    assert reported["macro_f1"]["value"] == round(f1_score(verdicts["gold"], verdicts["predicted"], average="macro"), 4)
    table = pd.read_parquet("data/study/liar_plus_plus/claims.parquet")
    assert (len(table), set(table["sentences"]) <= {0, 1, 2}) == (150, True)
    edits = pd.read_parquet("reports/study/predictions/editor.parquet").query("corpus == 'fever_symmetric'")
    written = edits.set_index("system")["edited"]
    assert list(written.index) == [
        *("claimline", "paper", "paper-without-roles", "roberta", "gpt", "instructed-llm", "tailor"),
        *("unedited", "copied-evidence"),
    ]
    assert written["tailor"] == "Nobody said so."
    assert written["gpt"].startswith(" ".join(written["unedited"].split()[:3]))
    assert written[["paper", "paper-without-roles", "roberta"]].notna().all()
    assert list(metrics["editor"]) == ["liar_plus", "fever_symmetric", "liar_plus_whole"]

    set_params(paper, models={"judge": "models/nli"})
    with pytest.raises(InputError, match=r"models\.judge is models\.nli"):
        run_stages("study_judges")


def test_departures_are_those_of_the_parameters_and_corpora():
    values = profile_values("paper")
    standing = departures(Params(**values), ["watclaimcheck"])
    values["argue"]["refinements"] = 3
    assert departures(Params(**values), ["multifc"]) == [
        "the claims are from multifc, not watclaimcheck alone",
        "argue.refinements is 3, not 10",
        *standing,
    ]
    assert len(standing) == 4


def test_a_run_without_its_server_stops_before_any_stage(paper, cli):
    small = PretrainedModels().model_dump()
    set_params(paper, models=small, llm={"url": f"http://127.0.0.1:{free_port()}/v1"})
    done = cli("run", "argue")
    assert (done.code, "Start it with `claimline vllm`" in done.err) == (1, True)
    assert not (paper / "dvc.lock").exists()


def test_a_password_in_the_servers_address_is_refused_and_not_shown(paper, cli):
    set_params(paper, llm={"url": "http://me:hush@127.0.0.1:1/v1"})
    done = cli("run", "--dry")
    assert (done.code, "CLAIMLINE_LLM_KEY" in done.err, "hush" in done.err) == (2, True, False)


def test_vllm_is_started_on_loopback_with_the_workspaces_model_and_no_telemetry(paper, tmp_path):
    (module := tmp_path / "vllm" / "entrypoints" / "openai").mkdir(parents=True)
    (module / "api_server.py").write_text("import os, sys; print(os.environ['VLLM_NO_USAGE_STATS'], *sys.argv[1:])")
    command = ["claimline", "vllm", "--python", sys.executable, "--", "--dtype", "float32"]
    said = run(*command, cwd=paper, PYTHONPATH=str(tmp_path)).stdout
    assert said.startswith("1 --model=lmsys/vicuna-7b-v1.5 --host=127.0.0.1 --port=8000 ")
    assert ("--chat-template=" in said, said.endswith(" --dtype float32\n")) == (True, True)
