"""Each gate, shown a table that it must stop."""

import csv
import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from claimline.corpora.support import screening
from claimline.corpora.support.leaks import QUOTED_RATING
from claimline.errors import ClaimlineError
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.unseen import gate_unseen
from programs import replace_in, set_params

CLAIMS = ("ingest_liar", "ingest_claims", "ingest_new", "assign_splits", "group_topics")


@pytest.mark.parametrize(
    ("expectation", "good", "bad"),
    [
        (gates.unique("x"), ["a", "b"], ["a", "a"]),
        (gates.filled("x"), ["a", "b"], ["a", " "]),
        (gates.filled("x"), ["a", "b"], ["a", None]),
        (gates.among("x", ["a"]), ["a", "a"], ["a", "b"]),
        (gates.mostly_true("x", 0.6, "most"), [True, True, False], [True, False, False]),
        (gates.covers("x", ["a", "b"], "both"), ["a", "b"], ["a", "a"]),
        (gates.covers("x", ["a"], "some"), ["a"], []),
        (gates.between("x", 0, 1), [0.0, 1.0], [0.0, float("nan")]),
        (gates.never_matches("x", "(?i)leak", "clean"), ["a"], ["a LEAK"]),
        (gates.rows_at_least(1, "some"), ["a"], []),
    ],
)
def test_an_expectation_passes_a_good_column_and_stops_a_bad_one(expectation, good, bad):
    gates.require(gates.validate("table", pd.DataFrame({"x": good}), [expectation.copy()]))
    with pytest.raises(ClaimlineError, match="The gate on table failed"):
        gates.require(gates.validate("table", pd.DataFrame({"x": bad}), [expectation.copy()]))


def shift_column(path, column, part, **dialect):
    rows = list(csv.reader(io.StringIO(path.read_text()), delimiter="\t", **dialect))
    values = [row[column] for row in rows[part]]
    for row, value in zip(rows[part], [*values[1:], values[0]], strict=True):
        row[column] = value
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", **dialect).writerows(rows)


def test_justifications_shifted_by_one_row_stop_the_stage_and_nothing_is_written(workspace, run_stages):
    shift_column(workspace / "data/sample/liar_plus/train2.tsv", 15, slice(55, None))
    with pytest.raises(ClaimlineError) as caught:
        run_stages("ingest_liar")
    assert "liar_plus/train2.tsv failed. Expected: evidence is attached to its own claim" in str(caught.value)
    assert "id liar-9005" in str(caught.value)
    assert {path.name for path in Path("data").iterdir()} == {"sample", "incoming", "batches.json"}
    assert not any(Path(".claimline/staging").iterdir())


@pytest.mark.parametrize(("column", "what"), [(0, "documents"), (4, "review articles")])
def test_the_alignment_gate_holds_for_multifc_too(workspace, run_stages, column, what):
    shift_column(workspace / "data/sample/multifc/train.tsv", column, slice(25), quoting=csv.QUOTE_NONE, quotechar=None)
    with pytest.raises(ClaimlineError, match=f"the {what} of multifc/train.tsv failed"):
        run_stages("ingest_claims")


def test_a_fact_checkers_page_that_a_reader_lets_through_is_stopped(workspace, run_stages, monkeypatch):
    monkeypatch.setattr(screening, "leak_in", lambda *_: None)
    with pytest.raises(ClaimlineError, match="no document is a fact-checker's own page"):
        run_stages("ingest_claims")


def reprint_a_review(workspace):
    folder = workspace / "data/sample/multifc"
    cells = (folder / "train.tsv").read_text().splitlines()[0].split("\t")
    review = re.sub(QUOTED_RATING, "", cells[4])
    with (folder / "snippets" / cells[0]).open("a") as file:
        file.write(f"9\tNews\t{review}\thttps://partner.example/story\n")


def test_a_reprinted_review_is_dropped_and_stops_the_stage_if_it_gets_through(workspace, run_stages, monkeypatch):
    reprint_a_review(workspace)
    run_stages("ingest_claims")
    dropped = pd.read_parquet("data/claims/dropped.parquet").set_index("part")
    assert dropped.loc["https://partner.example/story", "reason"] == "repeats the review article"
    monkeypatch.setattr(screening, "MAX_REVIEW_SHARE", 2)
    with pytest.raises(ClaimlineError, match="no document repeats its claim's review article"):
        run_stages("ingest_claims")


def test_a_repeated_id_is_named_with_its_file_and_row(workspace, run_stages):
    replace_in(workspace / "data/sample/liar_plus/val2.tsv", "90098.json", "90001.json")
    with pytest.raises(ClaimlineError, match=r"id liar-90001, file val2\.tsv, row 2"):
        run_stages("ingest_liar")


def test_a_domain_without_claims_is_stopped(ingested, run_stages):
    set_params(ingested, group_topics={"domains": {"Money": ["Economy", "Taxes"], "Faith": ["Religion"]}})
    with pytest.raises(ClaimlineError, match=r"every domain under group_topics\.domains has .*\n  missing: Faith"):
        run_stages("group_topics")


def test_a_misspelt_topic_is_refused(ingested, run_stages):
    set_params(ingested, group_topics={"domains": {"Money": ["Economy", "Taxs"], "Votes": ["elections"]}})
    with pytest.raises(ClaimlineError, match=r'names "Taxs", which no claim has as a topic\. Did you mean Taxes\?'):
        run_stages("group_topics")


@pytest.mark.parametrize("folder", ["multifc/snippets", "watclaimcheck/articles"])
def test_a_corpus_that_was_unpacked_only_in_part_is_stopped(workspace, run_stages, folder):
    for path in sorted(Path("data/sample", folder).iterdir())[10:]:
        path.unlink()
    with pytest.raises(ClaimlineError, match="the source holds the evidence of at least 80% of its claims"):
        run_stages("ingest_claims")


def test_no_model_is_scored_on_a_claim_that_a_part_of_it_learned_from(workspace):
    for part, key in {"retriever": "b", "detector": "c"}.items():
        Path("models", part).mkdir(parents=True)
        pd.DataFrame({"key": [key]}).to_parquet(f"models/{part}/trained_on.parquet")
    scored = pd.DataFrame({"id": ["one", "two"], "key": ["a", "b"]})
    gate_unseen(Stage("evaluate"), "detector", scored, "detector")
    with pytest.raises(ClaimlineError, match=r"the retriever learned from none of them.*\n  id two"):
        gate_unseen(Stage("evaluate"), "detector", scored, "retriever", "detector")


def test_shared_claims_are_kept_apart_and_dropped_rows_keep_their_reason(workspace, run_stages):
    set_params(workspace, assign_splits={"keep_unlisted": False})
    run_stages(*CLAIMS)
    claims = pd.read_parquet("data/topics/claims.parquet").set_index("id")
    assert not claims.loc["liar-90028", "fit_own"]
    assert not claims.loc["pomt-90048", "for_detector"]
    assert "pomt-90025" not in set(pd.read_parquet("data/topics/reviews.parquet")["id"])
    assert pd.read_parquet("data/splits/dropped.parquet").to_numpy().tolist() == [
        ["pomt-90053", "claim", "not listed in XClaimCheck"]
    ]
    assert json.loads(Path("reports/gates/assign_splits.json").read_text())["dropped"] == {
        "not listed in XClaimCheck": 1
    }


def test_a_stage_cannot_read_what_the_graph_does_not_declare(workspace):
    with pytest.raises(LookupError, match="does not declare"):
        Stage("train_checker").value("edit")
    with pytest.raises(LookupError, match="does not declare"):
        Stage("train_detector").read("data/arguments/rounds.parquet")
