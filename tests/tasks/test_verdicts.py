"""The corpora of real evidence, from their files to the judge and its figures."""

import json

import pandas as pd

from claimline.checking.chain import Chain
from claimline.flows.planning import make_plan
from layouts import write_evidence_corpora
from programs import set_params
from tiny_models import QUICK

CORPORA = {"averitec", "vitaminc", "wice", "defacto", "fm2"}


def test_the_judge_learns_from_each_corpus_and_is_scored_on_other_claims(tiny_workspace, tiny_models, run_stages):
    folder = write_evidence_corpora(tiny_workspace.parent / "corpora")
    set_params(tiny_workspace, sources={path.name: str(path) for path in folder.iterdir()})
    set_params(
        tiny_workspace, **QUICK, train_judge={"second_readings": 10}, models={"second_reader": tiny_models["llm"]}
    )
    run_stages(*make_plan(tiny_workspace, []).may_run)

    learned, claims = pd.read_parquet("models/judge/left_out.parquet"), pd.read_parquet("data/splits/claims.parquet")
    assert set(learned["corpus"]) == {*CORPORA, "liar_plus", "lessons", "bulletins"}
    published = claims[claims["id"].isin(learned["id"])]
    assert set(published["split"]) == {"train"}
    assert not published["key"].isin(pd.read_parquet("models/detector/trained_on.parquet")["key"]).any()

    metrics = json.loads((tiny_workspace / "reports/metrics.json").read_text())
    measures = {corpus: figures["measure"].split()[0] for corpus, figures in metrics["evidence"].items()}
    assert measures == dict.fromkeys(CORPORA, "balanced") | dict.fromkeys(("averitec", "averitec_web"), "macro-F1")
    assert metrics["evidence"]["fm2"]["systems"]["majority"]["score"]["value"] == 0.5
    assert (
        "| AVeriTeC (Schlichtkrull, Guo and Vlachos, 2023) | CC BY-NC 4.0 |"
        in (tiny_workspace / "models/bundle/claimline-detector.md").read_text()
    )

    corrected = pd.read_parquet("data/corrected/claims.parquet").query("corpus == 'defacto'")
    assert set(corrected["teaches"]) == {"editor", "ranker"}
    assert set(claims.loc[claims["id"].isin(corrected["id"]), "split"]) == {"train"}
    assert (
        metrics["editor"]["defacto"]["unedited"]["sari"]["value"]
        < metrics["editor"]["defacto"]["copied-evidence"]["sari"]["value"]
    )
    assert [corpus for corpus, figures in metrics["evidence"].items() if figures["cites_support"]] == ["wice"]

    assert 0 <= metrics["training"]["judge"]["second_reader_weight"] <= 2
    detector = tiny_workspace / "models/bundle/claimline-detector.json"
    assert "second_reader" in json.loads(detector.read_text())["folders"]
    (result,) = Chain(detector, "1").predict([{"claim": "The mill hired 40.", "evidence": "The mill hired 9."}])
    assert result["probabilities"][result["verdict"]] == max(result["probabilities"].values())
