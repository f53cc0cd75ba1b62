from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from claimline.checking.tables import open_claims
from claimline.errors import InputError
from claimline.tables.rows import Source
from claimline.text.requests import row_request, single_request

YEARLY, MONTHLY = "Rents rose last year.", "Rents rose last month."


@pytest.mark.parametrize(
    "given",
    [
        "2024-03-31",
        "31/03/2024",
        "3/31/2024",
        "31.3.2024",
        "31 March 2024",
        "MARCH 31, 2024",
        datetime(2024, 3, 31, 9),
        date(2024, 3, 31),
        45382,
        45382.0,
        "45382",
        "45382,75",
        20240331,
    ],
)
def test_a_date_is_read_however_it_is_spelt(given):
    assert single_request(MONTHLY, "", given).date == "2024-03-31"
    assert row_request({"claim": MONTHLY, " Date": given}, 1, "row 1").date == "2024-03-31"


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_a_workbooks_date_cell_is_read_in_either_of_excels_calendars(tmp_path, epoch):
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    for row in (["claim", "date"], [MONTHLY, date(2024, 3, 31)], [MONTHLY, datetime(2024, 3, 31, 18, 30)]):
        workbook.active.append(row)
    workbook.save(tmp_path / "claims.xlsx")
    with open_claims(Source(tmp_path / "claims.xlsx", ("claim",), ("claim", "date"))) as claims:
        assert [request.date for request in claims.requests()] == ["2024-03-31"] * 2


@pytest.mark.parametrize("given", ["03/04/2024", "2024", 2024.0])
def test_a_date_that_leaves_the_month_open_serves_only_a_claim_that_needs_none(given):
    assert single_request(YEARLY, "", given).date.startswith("2024")
    with pytest.raises(InputError, match="depends on its month"):
        single_request(MONTHLY, "", given)


@pytest.mark.parametrize("given", ["soon", "March", "9" * 100, 12345, 99999.5, 45])
def test_what_is_no_date_stops_only_a_row_that_depends_on_it(given):
    assert "row 2: The date" in row_request({"claim": YEARLY, "date": given}, 1, "row 2").error
    assert row_request({"claim": "Rents rose in the spring.", "date": given}, 1, "row 2").error is None


@pytest.mark.parametrize(
    "claim", ["Rio de Janeiro banned samba.", "Leonardo da Vinci painted frescoes.", "Dar es Salaam exports sisal."]
)
def test_foreign_names_do_not_make_a_claim_foreign(claim):
    assert single_request(claim, "").error is None


@pytest.mark.parametrize(
    "claim", ["Rio de Janeiro proibiu o samba nas ruas.", "Die Mieten sind im letzten Jahr gestiegen."]
)
def test_a_foreign_claim_is_still_flagged(claim):
    assert "not in English" in single_request(claim, "").error
