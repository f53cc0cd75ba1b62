import pandas as pd

from claimline.evaluation.caveats import caveats
from programs import set_params


def test_liar_serves_the_checker_when_no_corpus_has_documents(tiny_workspace, run_stages):
    (tiny_workspace / "nothing").mkdir()
    set_params(
        tiny_workspace,
        sources=dict.fromkeys(["multifc", "watclaimcheck", "xclaimcheck"], "nothing"),
        argue={"arguer": "extractive", "stances": 0},
    )
    run_stages("ingest_liar", "ingest_claims", "ingest_new", "assign_splits", "group_topics")
    run_stages("train_retriever", "retrieve", "train_nli", "argue", "train_checker")
    claims = pd.read_parquet("data/topics/claims.parquet").query("for_checker").set_index("id")
    assert list(claims.loc["liar-90097", "topics"]) == ["Candidate Biography"]
    assert set(pd.read_parquet("data/arguments/rounds.parquet")["source"]) == {"justification"}
    assert len(list(tiny_workspace.glob("models/checker/*/claimline"))) == 6


def test_every_stand_in_and_subsample_is_named_beside_the_figures():
    training = {"checker": {"rows": 2000, "rows_available": 9000}, "detector": {"rows": 93, "rows_available": 93}}
    metrics = {"profile": "cpu", "detector": {"liar_plus": {"claims": 1283, "unverified": 90}}}
    metrics["corpus_titles"] = {"liar_plus": "LIAR-PLUS"}
    metrics["arguments"] = {"arguer": "llm"}
    metrics["tagger"] = {"stand_in": False}
    liar, _, unverified, rows = caveats(metrics | {"checker_corpora": ["liar_plus"]}, ["tapaco_v1.0.zip"], training)
    assert unverified == "Unverified, and scored by their likeliest class: LIAR-PLUS 90 of 1,283."
    assert liar.startswith("LIAR-PLUS stands in")
    assert rows == "Training rows: checker 2,000 (drawn from 9,000 usable), detector 93."
    metrics |= {"checker_corpora": ["multifc"], "tagger": {"stand_in": True}}
    multifc, pairs, treebank, *_ = caveats(metrics, ["paws_val.csv"], training)
    assert "stands in for the English Web Treebank" in treebank
    assert ("stand in for WatClaimCheck" in multifc, "stand in for TaPaCo" in pairs) == (True, True)
