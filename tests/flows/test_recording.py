"""What a version's lineage says of its incoming rows and its sources."""

from types import SimpleNamespace

import pytest

from batches import drop, rated_rows
from claimline.config.params_file import load_params
from claimline.corpora.incoming.ledger import INCOMING, LEDGER, Held, Ledger
from claimline.corpora.incoming.rows import read_incoming
from claimline.flows import recording
from programs import set_params


def plan_of(workspace):
    return SimpleNamespace(workspace=workspace, params=load_params(workspace / "params.yaml"))


def test_the_recorded_digests_keep_out_a_whole_file_whatever_becomes_of_its_corrections(ingested, run_stages):
    rows = rated_rows(0, 4)
    rows += [rows[0] | {"rating": "false"}, rows[1]]
    drop(ingested, "a.csv", [row | {"correction": "Fares rose by 4%."} for row in rows])
    run_stages("ingest_new", "assign_splits")
    batch = recording._batches(ingested)["a.csv"]
    held = Held(file="a.csv", version=2, reason="bad", rows=batch.rated([*batch.splits, *batch.replaced]))
    assert (len(held.rows), batch.set_aside) == (6, {"replaced": 2})
    for correction in ("Fares rose by 4%.", "Fares rose by 5%.", ""):
        drop(ingested, "a.csv", [row | {"correction": correction} for row in rows])
        read = read_incoming(ingested / INCOMING, Ledger(quarantined=[held]), {}, {})
        assert [row.fate for row in read] == ["quarantined"] * 6


@pytest.mark.parametrize(
    ("terms", "listed"),
    [
        ({}, {"liar_plus", "multifc", "incoming"}),
        ({"commercial": True}, {"incoming"}),
        ({"commercial": True, "permitted": ["multifc"]}, {"multifc", "incoming"}),
    ],
)
def test_a_corpus_that_the_terms_rule_out_is_no_source(workspace, monkeypatch, terms, listed):
    set_params(workspace, terms=terms)
    plan = plan_of(workspace)
    paths = (plan.params.sources.liar_plus, plan.params.sources.multifc, INCOMING.as_posix(), LEDGER.as_posix())
    lock = {"ingest": {"deps": [{"path": path, "md5": f"{'0' * 32}.dir"} for path in paths]}}
    monkeypatch.setattr(recording, "locked_stages", lambda _: lock)
    assert set(recording._sources(plan)) == listed
