"""What becomes of each row in data/incoming."""

import json
import os
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from batches import drop, rated_rows
from claimline.corpora.incoming.ledger import INCOMING, Held, Ledger
from claimline.corpora.incoming.rows import read_incoming
from claimline.corpora.support.settings import BatchForm
from claimline.corpora.support.splits import join_new, split_of
from claimline.errors import InputError
from claimline.text.identity import claim_key

ROW = {"claim": "The bridge cost $4 million to build.", "evidence": "It cost $4 million.", "rating": "true"}
OTHER = {"claim": "Nobody swims in Lake Orla.", "evidence": "Hundreds swim there daily.", "rating": "false"}


def read(workspace, **forms):
    ledger = Ledger.read(workspace).with_arrivals(workspace / INCOMING)
    ledger.write(workspace)
    return read_incoming(workspace / INCOMING, ledger, {}, forms)


def fates(workspace):
    return [(row.file, row.row, row.fate) for row in read(workspace)]


def quarantine(workspace, file):
    rows = [row.content for row in read(workspace) if row.file == file]
    Ledger.read(workspace).holding([Held(file=file, version=2, reason="worse", rows=rows)]).write(workspace)


def test_a_row_is_the_same_however_its_file_is_saved(tmp_path):
    drop(tmp_path / "clean", "a.csv", [ROW])
    (expected,) = read(tmp_path / "clean")
    saved = {
        "a.csv": f"\ufeffWeek 3\r\n\r\nRating;Claim ;EVIDENCE\r\nTRUE;{ROW['claim']};{ROW['evidence']}\r\n;;\r\n",
        "a.jsonl": json.dumps(ROW | {"rating": True, "evidence": [ROW["evidence"]], "id": None}),
    }
    for name, text in saved.items():
        (tmp_path / name / INCOMING).mkdir(parents=True)
        (tmp_path / name / INCOMING / name).write_text(text, encoding="utf-8")
        (row,) = read(tmp_path / name)
        assert (row.id, row.content, row.claim.split) == (expected.id, expected.content, expected.claim.split)


def test_bad_rows_are_set_aside_with_their_reasons(tmp_path):
    leaky = OTHER | {"evidence": "PolitiFact rated it false."}
    drop(tmp_path, "a.csv", [ROW | {"rating": "ture"}, ROW | {"claim": " "}, ROW | {"evidence": ""}, leaky, ROW])
    assert [(row.row, row.fate, row.reason[:21]) for row in read(tmp_path)] == [
        (2, "bad", 'rating "ture" is not '),
        (3, "bad", "The claim is blank. G"),
        (4, "bad", "The evidence is blank"),
        (5, "leaky", "all its evidence quot"),
        (6, "taken", ""),
    ]


def test_a_sentence_that_gives_the_rating_away_is_taken_out(tmp_path):
    drop(tmp_path, "a.csv", [ROW | {"evidence": "It cost $4 million. We rate this claim True."}])
    assert read(tmp_path)[0].claim.documents[0].text == "It cost $4 million."


def test_a_file_without_a_needed_column_is_named(tmp_path):
    drop(tmp_path, "a.csv", [{"claim": "A claim.", "evidence": "Some text."}])
    with pytest.raises(InputError, match=r"a\.csv.*rating"):
        read(tmp_path)


def test_other_columns_and_encodings_are_settings_that_the_error_names(tmp_path):
    drop(tmp_path, "plain.csv", [ROW])
    (tmp_path / INCOMING / "desk-1.csv").write_text(
        "Statement;evidence;rating\nThe café shut.;It did.;true\n", "cp1252"
    )
    with pytest.raises(InputError, match=r"`encoding` under ingest_new\.files"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"`columns` under ingest_new\.files"):
        read(tmp_path, **{"desk-*": BatchForm(encoding="cp1252")})
    rows = read(tmp_path, **{"desk-*": BatchForm(encoding="cp1252", columns={"claim": "Statement"})})
    assert {row.claim.claim for row in rows} == {ROW["claim"], "The café shut."}


def test_the_later_file_corrects_the_earlier_whatever_their_names(tmp_path):
    drop(tmp_path, "week-1.csv", [ROW, OTHER])
    read(tmp_path)
    drop(tmp_path, "corrections.csv", [ROW | {"rating": "half-true"}])
    expected = [("week-1.csv", 2, "replaced"), ("week-1.csv", 3, "taken"), ("corrections.csv", 2, "taken")]
    assert fates(tmp_path) == expected
    os.utime(drop(tmp_path, "week-1.csv", [ROW, OTHER | {"rating": "true"}]), (2e9, 2e9))
    assert fates(tmp_path) == expected


def test_an_id_corrects_its_claim_but_a_reused_one_loses_nothing(tmp_path):
    typo = ROW | {"id": "007", "claim": "The brigde cost $4 million to build.", "evidence": "Not known."}
    again = OTHER | {"claim": "Nobody ever swims in Lake Orla.", "rating": "true"}
    drop(tmp_path, "a.csv", [row | {"id": "007"} for row in (typo, ROW, OTHER, again)])
    first, second, third, fourth = read(tmp_path)
    assert [row.fate for row in (first, second, third, fourth)] == ["replaced", "taken", "replaced", "taken"]
    assert first.id == second.id == "new-007" != third.id == fourth.id


def test_a_reworded_correction_keeps_its_split(tmp_path):
    rows = rated_rows(0, 40)
    drop(tmp_path, "a.csv", [*rows, *(row | {"claim": f"Indeed, {row['claim']}"} for row in rows)])
    splits = [row.claim.split for row in read(tmp_path)]
    assert (splits[:40], len(set(splits))) == (splits[40:], 3)


def test_claims_that_differ_in_a_point_or_a_sign_are_two(tmp_path):
    drop(
        tmp_path,
        "a.csv",
        [ROW | {"claim": f"Prices moved by {number}%."} for number in ("1.5", "15", "-15", "1,500", "1500")],
    )
    assert [fate for *_, fate in fates(tmp_path)] == ["taken", "taken", "taken", "replaced", "taken"]


def test_quarantine_holds_rows_and_not_names(tmp_path):
    drop(tmp_path, "good.csv", [ROW])
    wrong = [ROW | {"rating": "false"}, OTHER | {"rating": "true"}]
    drop(tmp_path, "wrong.csv", wrong)
    quarantine(tmp_path, "wrong.csv")
    (tmp_path / INCOMING / "wrong.csv").unlink()
    drop(tmp_path, "renamed.csv", [*wrong, OTHER])
    assert [fate for *_, fate in fates(tmp_path)] == ["taken", "quarantined", "quarantined", "taken"]


def test_what_other_programs_leave_in_the_folder_is_passed_over(tmp_path):
    drop(tmp_path, "2026/a.csv", [ROW])
    for name in (".DS_Store", "~$a.xlsx", "README.txt", "b.csv.part", "Thumbs.db"):
        (tmp_path / INCOMING / name).write_bytes(b"\xff")
    assert fates(tmp_path) == [("2026/a.csv", 2, "taken")]


def test_a_ledger_of_a_later_format_is_refused(tmp_path):
    Ledger(format=2).write(tmp_path)
    with pytest.raises(InputError, match="has format 2"):
        Ledger.read(tmp_path)


def test_splits_follow_from_the_text_for_good():
    splits = Counter(split_of(claim_key(row["claim"])) for row in rated_rows(0, 900))
    assert splits == {"train": 740, "validation": 84, "test": 76}


def test_a_repeat_takes_the_latest_split_of_the_known_claim():
    known = pd.DataFrame(
        {"claim": ["Taxes rose.", "Says taxes rose", "Jobs fell."], "split": ["train", "test", "train"]}
    )
    new = pd.DataFrame({"claim": ["TAXES ROSE!", "jobs fell", "Rents doubled."], "split": "validation"})
    assert list(join_new(known, new)["split"][3:]) == ["test", "train", "validation"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["", "1", "2"]), st.integers(0, 3), st.sampled_from(["true", "false"])), min_size=1
    )
)
def test_ids_and_claims_stay_unique_and_the_last_rating_stands(tmp_path_factory, choices):
    workspace, lessons = tmp_path_factory.mktemp("incoming"), rated_rows(0, 4)
    rows = [lessons[at] | {"id": claim_id, "rating": rating} for claim_id, at, rating in choices]
    drop(workspace, "a.csv", rows)
    taken = [row.claim for row in read(workspace) if row.fate == "taken"]
    assert len({claim.id for claim in taken}) == len(taken)
    assert sorted((claim.claim, claim.source_rating) for claim in taken) == sorted(
        {row["claim"]: row["rating"] for row in rows}.items()
    )
