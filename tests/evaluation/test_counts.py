"""The counts of the first stages, against the files themselves."""

import pandas as pd

from batches import drop, rated_rows
from claimline.evaluation.counts import UNEXPLAINED, counts_in


def by_stage(workspace):
    return {each.stage: each for each in counts_in(workspace) if each.what.endswith(("claims", "incoming"))}


def test_each_stage_reads_what_the_last_one_kept_and_a_bad_row_has_its_place_and_cause(ingested, run_stages):
    rows = rated_rows(0, 30)
    rows[3]["rating"] = "mostly-ture"
    drop(ingested, "week.csv", [*rows, rows[5]])
    run_stages("ingest_new", "assign_splits", "group_topics")
    counts = by_stage(ingested)

    assert all(each.read == each.kept + each.lost for each in counts.values())
    lines = [line for path in ingested.glob("data/sample/liar_plus/*.tsv") for line in path.read_text().splitlines()]
    assert counts["ingest_liar"].read == len(lines)
    assert counts["assign_splits"].read == sum(each.kept for name, each in counts.items() if "ingest" in name)
    assert counts["group_topics"].read == counts["assign_splits"].kept
    new = counts["ingest_new"]
    assert (new.read, new.kept) == (31, 29)
    left_out = {group.reason: group.rows for group in new.left_out}
    assert left_out["the row is replaced"] == [("new-L5", "week.csv, row 7: replaced by week.csv, row 32")]
    ((bad, cause),) = left_out["the row is bad"]
    assert (bad, cause.startswith("week.csv, row 5: "), "mostly-ture" in cause) == ("new-L3", True, True)


def test_a_row_that_a_stage_loses_unsaid_is_still_counted(ingested):
    claims = pd.read_parquet(path := ingested / "data/splits/claims.parquet")
    claims.iloc[1:].to_parquet(path)
    count = by_stage(ingested)["assign_splits"]
    assert {group.reason: group.rows for group in count.left_out}[UNEXPLAINED] == [(claims["id"][0], "")]
    assert count.read == count.kept + count.lost
