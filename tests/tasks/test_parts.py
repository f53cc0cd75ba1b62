"""The row-wise stages, which read and write their tables in parts."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from batches import drop, rated_rows
from claimline.errors import ClaimlineError
from claimline.inference.models.encoder import Encoder
from claimline.inference.runtime import Runtime
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.retrieval.retrieval import Retriever
from claimline.records import Case, Sentence
from claimline.tasks import argue, retrieve, shorten
from claimline.tasks.support import gates, rows
from claimline.tasks.support.code import gate_record
from claimline.tasks.support.rounds import write_rounds
from claimline.tasks.support.sentences import SENTENCES, sentence_table, writing_sentences
from claimline.tasks.support.stage import Stage
from programs import set_params

TABLES = ("evidence/sentences", "evidence/by_domain", "arguments/rounds", "shortened/sentences")


def by_claim(name):
    table = pd.read_parquet(f"data/{name}.parquet")
    return table.sort_values(
        [name for name in ("train_domain", "id") if name in table], kind="stable", ignore_index=True
    )


def test_the_tables_do_not_depend_on_the_size_of_the_parts(ingested, run_stages, monkeypatch):
    set_params(ingested, argue={"arguer": "extractive", "stances": 0})
    run_stages("train_retriever", "train_nli")

    embedded, embed = Counter(), Encoder.embed

    def counted(encoder, texts):
        embedded.update(texts)
        return embed(encoder, texts)

    with monkeypatch.context() as patch:
        patch.setattr(Encoder, "embed", counted)
        run_stages("retrieve", "argue", "shorten")
    whole = {name: by_claim(name) for name in TABLES}
    claims = pd.read_parquet("data/topics/claims.parquet").drop_duplicates("claim", keep=False)
    in_several_views = claims.loc[claims["id"].isin(whole["evidence/by_domain"]["id"]), "claim"]
    assert {embedded[claim] for claim in in_several_views} == {1}

    monkeypatch.setattr(retrieve, "DOCUMENTS_AT_ONCE", 17)
    monkeypatch.setattr(rows, "SENTENCES_AT_ONCE", 200)
    run_stages("retrieve", "argue", "shorten")
    for name in TABLES:
        assert pq.read_metadata(f"data/{name}.parquet").num_row_groups > 1
        pd.testing.assert_frame_equal(by_claim(name), whole[name], atol=1e-5)

    rounds = whole["arguments/rounds"]
    with pytest.raises(ClaimlineError, match="no two rows share their train_domain and id and document"):
        write_rounds(Stage("argue"), "rounds.parquet", [rounds, rounds[:1]], ArgumentSettings())
    with pytest.raises(ClaimlineError, match="some claim has a document that bears on it"):
        write_rounds(Stage("argue"), "rounds.parquet", [rounds[:0]], ArgumentSettings())


def test_new_claims_cost_only_their_own_part_and_give_the_tables_of_a_cold_run(ingested, run_stages, monkeypatch):
    run_stages("train_retriever", "retrieve")
    drop(ingested, "new.csv", rated_rows(100, 5))
    run_stages("ingest_new", "assign_splits", "group_topics")
    asked, retrieving = set(), Retriever.retrieve

    def noted(retriever, claims, *others):
        asked.update(claims)
        return retrieving(retriever, claims, *others)

    def outputs():
        asked.clear()
        run_stages("retrieve")
        return [path.read_bytes() for path in (*sorted(Path("data/evidence").iterdir()), Path(gate_record("retrieve")))]

    monkeypatch.setattr(Retriever, "retrieve", noted)
    reused = outputs()
    assert asked == set(pd.read_parquet("data/new/claims.parquet")["claim"]) != set()
    shutil.rmtree(".claimline/cache")
    assert outputs() == reused
    everything = set(asked)
    set_params(ingested, retrieve={"sentences": 1})
    assert (outputs() != reused, asked) == (True, everything)
    served = Path("models/retriever/all")
    replace(Retriever.load(served, Encoder(served, Runtime())), threshold=0.01).save(served)
    outputs()
    assert asked == everything


def test_arguments_and_shortened_texts_are_reused_only_for_the_same_claims_and_settings(
    ingested, run_stages, monkeypatch
):
    set_params(ingested, argue={"arguer": "extractive", "stances": 0})
    run_stages("train_retriever", "train_nli", "retrieve")
    made = []
    for module in (argue, shorten):
        monkeypatch.setattr(module, "cases_by_view", lambda part: made.append(part) or rows.cases_by_view(part))

    def outputs(stage, table):
        made.clear()
        run_stages(stage)
        return Path(f"data/{table}.parquet").read_bytes(), bool(made)

    changes = {"argue": {"evidence_characters": 100}, "shorten": {"words": 20}}
    for (stage, change), table in zip(changes.items(), TABLES[2:], strict=True):
        first, computed = outputs(stage, table)
        assert (computed, outputs(stage, table)) == (True, (first, False))
        set_params(ingested, **{stage: change})
        assert outputs(stage, table)[0] != first
        claims = pd.read_parquet("data/topics/claims.parquet")
        claims.assign(claim=claims["claim"] + " Again.").to_parquet("data/topics/claims.parquet")
        assert outputs(stage, table)[1]


def test_a_part_is_validated_again_unless_it_passed_the_same_gate(workspace, monkeypatch):
    validated, validate = [], gates.validate
    monkeypatch.setattr(gates, "validate", lambda *given: validated.append(given) or validate(*given))
    table = pd.DataFrame({"id": ["a", "b", "c"], "size": [1, 2, 30]})
    for part in (table[:2], pd.DataFrame({"id": ["a", "b"], "size": [1, 2]})):
        Stage("shorten").gate_part("sizes", part, gates.between("size", 0, 9, "small"))
    assert len(validated) == 1
    for part, highest in [(table[1:], 9), (table[:2], 1)] * 2:
        with pytest.raises(ClaimlineError, match="Expected: small"):
            Stage("shorten").gate_part("sizes", part, gates.between("size", 0, highest, "small"))


@pytest.mark.parametrize(
    ("ids", "size", "expected"),
    [("abbbbbcd", 2, ["a", "bbbbbcd"]), ("aabbcc", 3, ["aa", "bbcc"]), ("abac", 3, ["ab", "ac"]), ("", 2, [])],
)
def test_a_claims_rows_stay_in_one_part(workspace, ids, size, expected):
    (workspace / "data/evidence").mkdir()
    pd.DataFrame({"id": list(ids)}, dtype=str).to_parquet(path := "data/evidence/sentences.parquet")
    assert ["".join(part["id"]) for part in Stage("shorten").read_parts(path, size)] == expected


def write_parts(*parts):
    with writing_sentences(Stage("shorten"), "sentences.parquet", SENTENCES) as write:
        for claim_id, bears in parts:
            write(sentence_table({claim_id: Case("A claim.", [Sentence(0, 0, "source", "A text.", 0.5)], bears)}))


def test_the_gates_on_sentences_hold_for_the_whole_table(workspace):
    write_parts(("a", False), ("b", True))
    with pytest.raises(ClaimlineError, match=r"no two rows share their id.*\n  id a"):
        write_parts(("a", True), ("b", True), ("a", True))
    for parts in ([("a", False), ("b", False)], []):
        with pytest.raises(ClaimlineError, match="evidence bears on some claim"):
            write_parts(*parts)
