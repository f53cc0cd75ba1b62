import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest

from claimline.errors import ClaimlineError, InputError
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.store import MissingError, Store
from claimline.text.requests import single_request
from kept import add_rows, result_for, training_rows

FERRY = ("The ferry carries 900 people.", ["It carries 200.", "It runs daily."])
LIBRARY = ("The library opened in 1950.", "It opened in 1950.")


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_a_store_that_is_only_read_makes_no_file(store, tmp_path):
    store.write_training_data()
    assert (store.sheets(), list(store.claims()), store.unchecked(4)) == ([], [], {})
    assert not any(tmp_path.iterdir())


def test_only_a_persons_rating_on_evidence_becomes_training_data(store, tmp_path):
    _, (ferry, _, bare, unsure) = add_rows(store, FERRY, LIBRARY, ("Taxes rose.", None), ("Rents fell.", "It rained."))
    store.review(bare, "true")
    store.review(unsure, "unverified")
    assert training_rows(tmp_path) is None
    store.review(ferry, "pants-on-fire")
    (row,) = training_rows(tmp_path)
    assert row.pop("id").startswith("review-")
    today = datetime.now(UTC).date().isoformat()
    assert row == {"claim": FERRY[0], "evidence": FERRY[1], "rating": "pants-on-fire", "date": today}


def test_a_review_that_is_taken_back_or_deleted_leaves_the_training_data(store, tmp_path):
    sheet, (ferry, library) = add_rows(store, FERRY, LIBRARY)
    store.review(ferry, "false")
    store.review(library, "true")
    store.review(ferry, None)
    assert [row["claim"] for row in training_rows(tmp_path)] == [LIBRARY[0]]
    store.delete(sheet)
    assert training_rows(tmp_path) is None
    add_rows(store, FERRY, LIBRARY)
    with pytest.raises(MissingError):
        store.review(library, "true")


def test_the_last_review_of_a_repeated_claim_counts_under_one_id(store, tmp_path):
    (_, (first,)), (_, (second,)) = add_rows(store, FERRY), add_rows(store, FERRY)
    store.review(second, "false")
    (before,) = training_rows(tmp_path)
    store.review(first, "half-true")
    assert training_rows(tmp_path) == [before | {"rating": "half-true"}]
    store.review(second, "unverified")
    assert training_rows(tmp_path) is None


def test_reviews_at_once_are_all_kept_and_the_file_is_rebuilt_from_them(store, tmp_path):
    _, claims = add_rows(store, *((f"The town has {count} parks.", "It has parks.") for count in range(24)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda claim: Store(tmp_path).review(claim, "true"), claims))
    rows = training_rows(tmp_path)
    assert len(rows) == 24
    (file,) = (tmp_path / "data" / "incoming").iterdir()
    file.write_text("spoilt")
    Store(tmp_path).write_training_data()
    assert training_rows(tmp_path) == rows


def test_a_training_file_from_elsewhere_is_kept_aside(store, tmp_path):
    (tmp_path / "data" / "incoming").mkdir(parents=True)
    (tmp_path / "data" / "incoming" / "reviews.jsonl").write_text('{"claim": "Mine."}\n')
    with pytest.warns(match="under another name"):
        store.write_training_data()
    assert training_rows(tmp_path) is None
    assert [path.read_text() for path in (tmp_path / "reviews").iterdir()] == ['{"claim": "Mine."}\n']


def test_unchecked_rows_outlast_the_process_and_a_result_is_never_replaced(store, tmp_path):
    upload = Upload("a.csv", b"claim,evidence\nTaxes rose.,They did.\nRents fell.,They did not.\n")
    store.add_sheet(upload, read_sheet(upload))
    ((claim, request),) = store.unchecked(1).items()
    store.record(claim, request, result_for(request))
    store.record(claim, request, result_for(request, verdict="true"))
    again = Store(tmp_path)
    assert [each.claim for each in again.unchecked(4).values()] == ["Rents fell."]
    assert again.claim(claim).result["verdict"] == "false"


def test_single_claims_share_one_sheet(store):
    request = single_request(*LIBRARY)
    assert len({store.add_single(request, result_for(request)).sheet for _ in range(2)}) == 1
    assert [(sheet.uploaded, sheet.claims, sheet.checked) for sheet in store.sheets()] == [(False, 2, 2)]


def test_a_wrong_rating_and_a_row_with_an_error_are_refused(store):
    _, (ferry, blank) = add_rows(store, FERRY, (" ", "Some text."))
    with pytest.raises(InputError, match='"ture" is not one of true, mostly-true'):
        store.review(ferry, "ture")
    with pytest.raises(InputError, match="cannot be rated"):
        store.review(blank, "true")


def test_a_newer_or_damaged_store_is_refused_and_left_alone(store):
    add_rows(store, FERRY)
    with closing(sqlite3.connect(store.path)) as connection:
        assert connection.execute("pragma user_version").fetchone() == (1,)
        connection.execute("pragma user_version = 2")
    with pytest.raises(ClaimlineError, match=r"has format 2.*Upgrade"):
        store.sheets()
    store.path.write_bytes(b"damaged" * 100)
    with pytest.raises(ClaimlineError, match="restore it from a copy"):
        store.write_training_data()
    assert store.path.read_bytes() == b"damaged" * 100


def test_the_last_review_of_a_claim_comes_last_whatever_its_evidence(tmp_path):
    store = Store(tmp_path)
    _, (first, second, third) = add_rows(
        store, *(("The ferry sank.", evidence) for evidence in ("It did.", "Partly.", "It did."))
    )
    for claim, rating in ((first, "true"), (second, "half-true"), (third, "false")):
        store.review(claim, rating)
    assert [row["rating"] for row in training_rows(tmp_path)] == ["half-true", "false"]
