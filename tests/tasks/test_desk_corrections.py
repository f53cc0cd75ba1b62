"""From a correction that a reviewer approves to the table that trains the editor."""

from types import SimpleNamespace

import pandas as pd

from claimline.corpora.incoming.ledger import INCOMING, Held, Ledger
from claimline.corpora.incoming.rows import QUARANTINED, read_incoming
from claimline.corpora.support.splits import split_of
from claimline.methods.reading.marker import Marker
from claimline.serving.reviews.store import Store
from claimline.serving.reviews.training import TrainingFile
from claimline.text.identity import claim_key
from kept import add_rows, change, rate
from programs import set_params

WRONG = (f"The Averly ferry carries {count} passengers a day." for count in range(900, 999))
CLAIMS = [claim for claim in WRONG if split_of(claim_key(claim)) == "train"][:8]
RIGHT = "The Averly ferry carries 200 passengers a day."


def test_every_approved_correction_and_no_other_teaches_the_editor(ingested, run_stages, monkeypatch):
    # The marker serves only the ranker's rows, and would have to be trained first.
    monkeypatch.setattr(Marker, "load", lambda _: SimpleNamespace(marked=lambda dossier, _: dossier))
    store = Store(ingested)
    _, claims = add_rows(store, *((claim, RIGHT) for claim in CLAIMS), correction=RIGHT)
    for claim, approved in zip(claims, [None, False, *[True] * 6], strict=True):
        rate(store, claim, "false")
        change(store, claim, "correction", None if approved is None else {"text": RIGHT, "approved": approved})
    TrainingFile(store).write()
    set_params(ingested, gather_corrections={"for_editor": 1, "for_ranker": 6})
    run_stages("ingest_new", "assign_splits", "gather_corrections")
    taught = pd.read_parquet("data/corrected/claims.parquet").query("corpus == 'incoming'")
    assert list(taught["key"]) == list(map(claim_key, CLAIMS[2:]))
    assert (set(taught["teaches"]), set(taught["correction"])) == ({"editor"}, {RIGHT})

    set_params(ingested, gather_corrections={"retune_after": 4})
    run_stages("gather_corrections")
    taught = pd.read_parquet("data/corrected/claims.parquet").query("corpus == 'incoming'")
    assert list(taught["key"]) == list(map(claim_key, CLAIMS[2:6]))


def test_a_correction_does_not_free_its_row_from_quarantine(tmp_path):
    store = Store(tmp_path)
    _, (claim,) = add_rows(store, (CLAIMS[0], RIGHT))

    def row(ledger):
        TrainingFile(store).write()
        return read_incoming(tmp_path / INCOMING, ledger, {}, {})[0]

    rate(store, claim, "false")
    held = Held(file="reviews.jsonl", version=2, reason="worse", rows=[row(Ledger()).content])
    change(store, claim, "correction", {"text": RIGHT, "approved": True})
    assert row(Ledger()).content not in held.rows
    assert row(Ledger(quarantined=[held])).fate == QUARANTINED
