"""Incoming claims on their way through the first stages."""

import json

import pandas as pd
import pytest

from batches import drop, rated_rows
from claimline.corpora.incoming.lots import in_whole_lots
from claimline.errors import ClaimlineError

CLAIM_STAGES = ("ingest_new", "assign_splits", "group_topics")


def test_new_claims_serve_both_models_and_move_no_old_one(ingested, run_stages):
    old, reviews = (
        pd.read_parquet("data/topics/claims.parquet"),
        (ingested / "data/topics/reviews.parquet").read_bytes(),
    )
    repeat = old.query("corpus == 'liar_plus' and split == 'test'").iloc[-1]
    rows = [*rated_rows(0, 30), {"id": "again", "claim": repeat["claim"], "evidence": "Some text.", "rating": "true"}]
    drop(ingested, "week.csv", [rows[0] | {"topic": "health care"}, rows[1] | {"topic": "Gardening"}, *rows[2:]])
    run_stages(*CLAIM_STAGES, "hold_out")

    claims = pd.read_parquet("data/topics/claims.parquet").set_index("id")
    new = claims[claims["corpus"] == "incoming"]
    assert (len(new), new["for_checker"].all(), new["for_detector"].all()) == (31, True, True)
    assert new.loc["new-again", "split"] == "test"
    assert (list(new.loc["new-L0", "topics"]), new.loc["new-L1", "topics_from"]) == (["Health Care"], "classifier")
    marks = ["split", "for_checker", "for_detector", "fit_own", "domains"]
    pd.testing.assert_frame_equal(claims.loc[old["id"], marks], old.set_index("id")[marks])
    assert (ingested / "data/topics/reviews.parquet").read_bytes() == reviews

    held = pd.read_parquet("data/held_out/claims.parquet").query("kind in ('verdict', 'rating', 'correction')")
    assert set(claims.loc[held["id"], "split"]) == {"validation"}
    assert set(new.query("split == 'validation'").index) < set(held["id"])


@pytest.mark.parametrize(
    ("reviews", "others", "taken"), [(0, 0, (0, 0)), (2, 2, (0, 0)), (1, 4, (0, 3)), (2, 5, (0, 3)), (3, 6, (3, 6))]
)
def test_the_network_takes_reviews_and_other_new_claims_in_whole_lots(reviews, others, taken):
    rows = [("liar_plus", "train2.tsv", at) for at in range(4)]
    rows += [("incoming", "reviews.jsonl", at) for at in range(reviews)]
    rows += [("incoming", f"week-{at // 2}.csv", at) for at in range(others)]
    lots = in_whole_lots(pd.DataFrame(rows, columns=["corpus", "file", "place"]), 3)
    assert list(lots["place"]) == [*range(4), *range(taken[0]), *range(taken[1])]


def test_past_its_share_of_bad_rows_a_file_stops_the_run(workspace, run_stages):
    rows = rated_rows(0, 10)
    drop(workspace, "long.csv", rated_rows(10, 100))
    drop(workspace, "week.csv", [*rows[:8], *(row | {"rating": "ture"} for row in rows[8:])])
    run_stages("ingest_new")
    assert json.loads((workspace / "reports/gates/ingest_new.json").read_text())["dropped"] == {"the row is bad": 2}
    drop(workspace, "week.csv", [*rows[:7], *(row | {"rating": "ture"} for row in rows[7:])])
    with pytest.raises(ClaimlineError, match=r'(?s)at most 20%.*3 of 10 rows.*week\.csv, row 9, fault rating "ture"'):
        run_stages("ingest_new")


def test_trace_says_where_and_why_a_claim_was_dropped(ingested, run_stages, cli):
    rows = rated_rows(0, 9)
    drop(ingested, "week.csv", [rows[0] | {"rating": "ture"}, *rows[1:], rows[1] | {"rating": "false"}])
    run_stages(*CLAIM_STAGES)

    def events(asked):
        return [(hop["stage"], hop["event"]) for hop in json.loads(cli("trace", asked, "--json").out)["stages"]]

    ((stage, event),) = events(rows[0]["claim"])
    assert (stage, event[:62]) == ("ingest_new", 'data/incoming/week.csv, row 2 is set aside: rating "ture" is n')
    assert events(rows[1]["claim"].upper())[:2] == [
        ("ingest_new", "data/incoming/week.csv, row 3 is set aside: replaced by week.csv, row 11"),
        ("ingest_new", "data/incoming/week.csv, row 11, rated false"),
    ]
    assert events("L1")[-1] == ("shorten", "has not run")
    flip = pd.read_parquet("data/claims/dropped.parquet").query("reason.str.contains('Flip')")["id"].item()
    assert events(flip) == [("ingest_claims", "dropped the claim: a Flip-O-Meter rating is not a truth rating")]
    nearest = json.loads(cli("trace", "Corvania lost its aid.", "--json").out)["nearest"][0]
    assert (nearest["id"], nearest["source"]) == ("liar-90001", "data/sample/liar_plus/train2.tsv, row 1")
    assert cli("trace", "liar-0").code == 2
