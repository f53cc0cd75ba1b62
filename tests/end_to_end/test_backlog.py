import pytest

import claimline
from claimline.serving.backlog import check_some_rows
from claimline.serving.check_queue import CheckQueue
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.store import Store


class Search:
    refuses = "any word"

    def find(self, claims):
        if self.refuses == "any word" or any(self.refuses in claim for claim in claims):
            raise claimline.ClaimlineError("The search failed.")
        return [[] for _ in claims]


@pytest.mark.filterwarnings("ignore:.*invented data")
def test_rows_wait_out_an_outage_and_a_row_that_fails_alone_gets_its_error(real, tmp_path):
    store, search = Store(tmp_path), Search()
    upload = Upload("claims.csv", b"claim\nTaxes rose.\nRents fell.\n")
    store.add_sheet(upload, read_sheet(upload))
    queue = CheckQueue(claimline.load(registry=real.workspace), lambda _: search)
    with pytest.raises(claimline.ClaimlineError):
        check_some_rows(store, queue)
    assert len(store.unchecked(9)) == 2
    search.refuses = "Rents"
    check_some_rows(store, queue)
    assert [checked.result["error"] for checked in store.claims()] == [None, "The search failed."]
