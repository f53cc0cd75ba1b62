import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from starlette.testclient import TestClient

from claimline.errors import ClaimlineError, InputError
from claimline.records import Document
from claimline.serving.app import create_app
from claimline.serving.check_queue import CheckQueue
from claimline.serving.reviews.finding import Filter
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.steps import Change, ConflictError
from claimline.serving.reviews.store import MissingError, Store
from claimline.serving.reviews.training import TrainingFile
from claimline.text.requests import single_request
from kept import add_rows, change, rate, result_for, training_rows
from scripted_desk import ScriptedModel

FERRY = ("The ferry carries 900 people.", ["It carries 200.", "It runs daily."])
LIBRARY = ("The library opened in 1950.", "It opened in 1950.")


def learned(store):
    TrainingFile(store).write()
    return training_rows(store.workspace)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_a_store_that_is_only_read_makes_no_file(store, tmp_path):
    TrainingFile(store).write()
    assert (store.sheets(), list(store.claims()), store.unchecked(4)) == ([], [], {})
    assert not any(tmp_path.iterdir())


def test_only_a_persons_rating_on_evidence_becomes_training_data(store, tmp_path):
    _, (ferry, _, bare, unsure) = add_rows(store, FERRY, LIBRARY, ("Taxes rose.", None), ("Rents fell.", "It rained."))
    rate(store, bare, "true")
    rate(store, unsure, "unverified")
    assert learned(store) is None
    rate(store, ferry, "pants-on-fire")
    (row,) = learned(store)
    assert row.pop("id").startswith("review-")
    today = datetime.now(UTC).date().isoformat()
    assert row == {"claim": FERRY[0], "evidence": FERRY[1], "rating": "pants-on-fire", "date": today}


def test_a_review_that_is_taken_back_or_deleted_leaves_the_training_data(store, tmp_path):
    sheet, (ferry, library) = add_rows(store, FERRY, LIBRARY)
    rate(store, ferry, "false")
    rate(store, library, "true")
    rate(store, ferry, None)
    assert [row["claim"] for row in learned(store)] == [LIBRARY[0]]
    store.delete(sheet, "Ana")
    assert learned(store) is None
    add_rows(store, FERRY, LIBRARY)
    with pytest.raises(MissingError):
        rate(store, library, "true")


def test_the_last_review_of_a_repeated_claim_counts_under_one_id(store, tmp_path):
    (_, (first,)), (_, (second,)) = add_rows(store, FERRY), add_rows(store, FERRY)
    rate(store, second, "false")
    (before,) = learned(store)
    rate(store, first, "half-true")
    assert learned(store) == [before | {"rating": "half-true"}]
    rate(store, second, "unverified")
    assert learned(store) is None


def test_reviews_at_once_are_all_kept_and_the_file_is_rebuilt_from_them(store, tmp_path):
    _, claims = add_rows(store, *((f"The town has {count} parks.", "It has parks.") for count in range(24)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda claim: rate(Store(tmp_path), claim, "true"), claims))
    rows = learned(store)
    assert len(rows) == 24
    (file,) = (tmp_path / "data" / "incoming").iterdir()
    file.unlink()
    assert learned(store) == rows


def test_a_training_file_from_elsewhere_is_kept_aside(store, tmp_path):
    (tmp_path / "data" / "incoming").mkdir(parents=True)
    (tmp_path / "data" / "incoming" / "reviews.jsonl").write_text('{"claim": "Mine."}\n')
    with pytest.warns(match="under another name"):
        TrainingFile(store).write()
    assert training_rows(tmp_path) is None
    assert [path.read_text() for path in (tmp_path / "reviews").iterdir()] == ['{"claim": "Mine."}\n']


@pytest.mark.parametrize("rating", ["false", None])
def test_a_file_in_place_of_the_one_last_written_is_kept_aside_and_no_other(store, tmp_path, rating):
    _, (claim,) = add_rows(store, FERRY)
    for earlier in ("true", "half-true"):
        rate(store, claim, earlier)
        learned(store)
    (tmp_path / "data" / "incoming" / "reviews.jsonl").write_text('{"claim": "Mine."}\n')
    rate(store, claim, rating)
    with pytest.warns(match="under another name"):
        assert [row["rating"] for row in learned(store) or []] == [rating] * bool(rating)
    assert [path.read_text() for path in (tmp_path / "reviews").glob("found-*")] == ['{"claim": "Mine."}\n']


def test_unchecked_rows_outlast_the_process_and_a_result_is_never_replaced(store, tmp_path):
    upload = Upload("a.csv", b"claim,evidence\nTaxes rose.,They did.\nRents fell.,They did not.\n")
    store.add_sheet(upload, read_sheet(upload))
    ((claim, request),) = store.unchecked(1).items()
    store.record(claim, request, result_for(request))
    store.record(claim, request, result_for(request, verdict="true"))
    again = Store(tmp_path)
    assert [each.claim for each in again.unchecked(4).values()] == ["Rents fell."]
    assert again.claim(claim).result["verdict"] == "false"


def test_single_claims_share_one_sheet_and_a_repeat_is_at_most_a_further_check(store):
    def add(claim, **fields):
        request = replace(single_request(*claim), id="")
        return store.add_single(request, result_for(request, **fields))

    added = [add(LIBRARY), add(FERRY), add(LIBRARY), add(LIBRARY, verdict="true")]
    assert [(each.id, each.result["id"], each.work.check) for each in added] == [
        (1, "1-1", 1),
        (2, "1-2", 2),
        (1, "1-1", 1),
        (1, "1-1", 3),
    ]
    assert [(sheet.kind, sheet.claims, sheet.checked) for sheet in store.sheets()] == [("single", 2, 2)]


def test_a_wrong_rating_and_a_row_with_an_error_are_refused(store):
    _, (ferry, blank) = add_rows(store, FERRY, (" ", "Some text."))
    with pytest.raises(InputError, match='"ture" is not one of true, mostly-true'):
        rate(store, ferry, "ture")
    with pytest.raises(InputError, match="cannot be rated"):
        rate(store, blank, "true")


def test_a_newer_or_damaged_store_is_refused_and_left_alone(store):
    add_rows(store, FERRY)
    with closing(sqlite3.connect(store.path)) as connection:
        assert connection.execute("pragma user_version").fetchone() == (2,)
        connection.execute("pragma user_version = 3")
    with pytest.raises(ClaimlineError, match=r"has format 3.*Upgrade"):
        store.sheets()
    store.path.write_bytes(b"damaged" * 100)
    with pytest.raises(ClaimlineError, match="restore it from a copy"):
        TrainingFile(store).write()
    assert store.path.read_bytes() == b"damaged" * 100


def test_the_last_review_of_a_claim_comes_last_whatever_its_evidence(tmp_path):
    store = Store(tmp_path)
    _, (first, second, third) = add_rows(
        store, *(("The ferry sank.", evidence) for evidence in ("It did.", "Partly.", "It did."))
    )
    for claim, rating in ((first, "true"), (second, "half-true"), (third, "false")):
        rate(store, claim, rating)
    assert [row["rating"] for row in learned(store)] == ["half-true", "false"]


def test_of_ratings_at_once_one_stands_and_one_that_is_sent_again_is_made_once(store):
    _, (claim,) = add_rows(store, FERRY)
    changes = [Change(claim, "review", {"rating": "true", "check": 1}, None, f"R{at}", f"key{at}") for at in range(8)]
    with ThreadPoolExecutor(8) as pool:
        outcomes = [pool.submit(store.change, each) for each in changes]
    ((winner, step),) = (
        (sent, got.result()) for sent, got in zip(changes, outcomes, strict=True) if not got.exception()
    )
    assert sum(isinstance(each.exception(), ConflictError) for each in outcomes) == 7
    assert store.change(winner) == step
    assert [(each.id, each.author) for each in store.with_history(claim)[1]] == [(step, winner.author)]


def test_only_its_author_undoes_a_step_and_only_once(store):
    _, (claim,) = add_rows(store, FERRY)
    first, second = rate(store, claim, "true"), rate(store, claim, "false")
    with pytest.raises(MissingError, match="only your own"):
        store.undo(second, "Ben")
    for step, left in ((second, "true"), (second, "true"), (first, None)):
        store.undo(step, "Ana")
        assert getattr(store.claim(claim).review, "rating", None) == left


def test_a_rating_is_learned_with_the_evidence_that_its_author_saw(store):
    _, (claim,) = add_rows(store, LIBRARY)
    rate(store, claim, "true")
    before, plaque = store.claim(claim), Document("plaque", "Opened 1952.")
    read = replace(before.asked, documents=[*before.documents, plaque])
    store.add_check(before, [plaque], read, result_for(read), "Ben")
    with pytest.raises(ConflictError):
        store.add_check(before, [], read, result_for(read), "Cy")
    change(store, claim, "correction", {"text": "The library opened in 1952.", "approved": True})
    assert [(row["evidence"], row.get("correction")) for row in learned(store)] == [([LIBRARY[1]], None)]
    rate(store, claim, "false")
    assert [(row["evidence"], row["correction"]) for row in learned(store)] == [
        ([LIBRARY[1], plaque.text], "The library opened in 1952.")
    ]


def test_a_deleted_sheet_comes_back_whole_until_it_is_erased(store):
    sheet, (claim,) = add_rows(store, FERRY)
    rate(store, claim, "false")
    before = store.with_history(claim), learned(store)
    with pytest.raises(InputError, match="Only a deleted sheet"):
        store.erase(sheet.id)
    store.delete(sheet, "Ben")
    assert (store.sheets(), list(store.claims()), store.sheets(deleted=True)[0].last.author) == ([], [], "Ben")
    store.restore(sheet.id, "Ana")
    assert (store.with_history(claim), learned(store)) == before
    store.delete(sheet, "Ben")
    store.erase(sheet.id)
    with closing(sqlite3.connect(store.path)) as connection:
        assert "ferry" not in "".join(connection.iterdump())


def test_a_sheet_is_erased_only_by_someone_with_a_name_which_is_logged(store, caplog, monkeypatch):
    # `serve` keeps its log to itself, and may have run in this process.
    monkeypatch.setattr(logging.getLogger("claimline.serving"), "propagate", True)
    caplog.set_level(logging.INFO, "claimline.serving")
    sheet, _ = add_rows(store, FERRY)
    store.delete(sheet, "Ben")
    with closing(CheckQueue(ScriptedModel(), None)) as queue:
        client = TestClient(create_app(queue, store, None), base_url="http://localhost")
        assert client.delete("/page/deleted/1").status_code == 422
        assert client.delete("/page/deleted/1", headers={"claimline-reviewer": "Ana"}).status_code == 204
    assert "Ana erased sheet 1 at 20" in caplog.text


def test_a_short_sheet_is_checked_before_a_long_one(store):
    for text in (b"claim\nTaxes rose.\nRents fell.\n", b"claim\nJobs fell.\n"):
        store.add_sheet(upload := Upload("a.csv", text), read_sheet(upload))
    assert [(each.id, each.claim) for each in store.unchecked(4).values()] == [("2-1", "Jobs fell.")]


def test_a_search_takes_any_text_as_words_whatever_their_case_and_accents(store):
    claims = ["The Café lost 5% of its trade.", "The cafe lost 50 chairs.", 'O\u2019Neil\'s "plan_b" failed.']
    sheet, _ = add_rows(store, *((claim, "It did.") for claim in claims))

    def found(words):
        return [claims.index(each.claim) for each in store.listing(sheet.id, Filter(words=words)).entries]

    assert list(map(found, ["lost CAFE", "5%", "o'neil", '"plan_b', "_", "' or 1 --"])) == [
        [0, 1],
        [0],
        [2],
        [2],
        [2],
        [],
    ]
