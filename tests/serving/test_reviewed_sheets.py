import csv
import io
import json
from dataclasses import replace
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from claimline.errors import InputError
from claimline.records import Document
from claimline.serving.reviews import sheets
from claimline.serving.reviews.downloads import reviewed_sheet
from claimline.serving.reviews.origins import day_in
from claimline.serving.reviews.preview import preview
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet
from claimline.serving.reviews.store import Store
from claimline.tables.files import read_table, text_cells, write_rows
from kept import HOSTILE, add_checked, add_rows, change, rate, result_for


def csv_rows(file, separator=","):
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig")), delimiter=separator))


def test_the_download_keeps_the_users_columns_and_order_beside_the_reviews(tmp_path):
    store = Store(tmp_path)
    text = "Desk;Statement;Proof;id\nCafé;Taxes rose.;They fell.;007\nNews;;Nothing.;3\nCity;Rents fell.;They did.;1\n"
    upload = Upload("desk.csv", text.encode("cp1252"), {"claim": "Statement", "evidence": "Proof"}, "cp1252")
    sheet, claims = add_checked(store, upload)
    rate(store, claims[2], "mostly-false")
    rows = csv_rows(reviewed_sheet(store, sheet, ".csv"), ";")
    assert list(rows[0])[:5] == ["Desk", "Statement", "Proof", "id", "claimline_review_verdict"]
    assert [(row["Desk"], row["id"], row["claimline_review_rating"]) for row in rows] == [
        ("Café", "007", ""),
        ("News", "3", ""),
        ("City", "1", "mostly-false"),
    ]
    assert (rows[2]["claimline_review_verdict"], rows[2]["claimline_verdict"]) == ("half-true", "false")
    assert rows[1]["claimline_error"].startswith("desk.csv, row 3: The claim is blank")


def test_a_workbook_comes_back_whole_with_its_reviews_each_time_it_goes_round(tmp_path):
    store, book, file = Store(tmp_path), openpyxl.Workbook(), io.BytesIO()
    for row in (["Week 9"], ["claim", "evidence"], ["Taxes rose.", "They fell."], [], ["Rents fell.", "They did."]):
        book.active.append(row)
    book.active["B3"].hyperlink = "https://example.org/taxes"
    book.create_sheet("Notes")["A1"] = "=1+1"
    book.save(file)
    content = file.getvalue()
    for place, rating in enumerate(["false", "true"]):
        sheet, claims = add_checked(store, Upload("desk.xlsx", content))
        rate(store, claims[place], rating)
        content = reviewed_sheet(store, sheet, ".xlsx")
    cells, notes = openpyxl.load_workbook(io.BytesIO(content))
    (ratings,) = (column[2:] for column in cells.iter_cols(values_only=True) if column[1] == "claimline_review_rating")
    assert ratings == ("false", None, "true")
    assert (cells["A1"].value, notes["A1"].value) == ("Week 9", "=1+1")
    assert cells["B3"].hyperlink.target == "https://example.org/taxes"


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_a_line_that_is_no_json_object_comes_back_as_text(tmp_path, suffix):
    store, lines = Store(tmp_path), ['{"claim": "Taxes rose."}', "", '{"claim": "Rents fell.', '["Jobs fell."]']
    sheet, _ = add_checked(store, Upload("a.jsonl", "\n".join(lines).encode()))
    (tmp_path / f"out{suffix}").write_bytes(reviewed_sheet(store, sheet, suffix))
    rows = [text_cells(record) for _, record in read_table(tmp_path / f"out{suffix}")]
    assert [row.get("claimline_unread_line", "") for row in rows] == ["", *lines[2:]]


def test_the_users_cells_keep_their_types(tmp_path):
    store, file = Store(tmp_path), io.BytesIO()
    record = {"claim": "Taxes rose.", "evidence": ["They fell."], "said": date(2024, 3, 1), "shares": 12}
    pq.write_table(pa.Table.from_pylist([record]), file)
    sheet, _ = add_checked(store, Upload("a.parquet", file.getvalue()))
    assert pq.read_table(io.BytesIO(reviewed_sheet(store, sheet, ".parquet")), columns=list(record)).to_pylist() == [
        record
    ]


def test_formulas_and_markup_stay_text_in_the_download(tmp_path):
    store = Store(tmp_path)
    sheet, _ = add_rows(store, *((text, text) for text in HOSTILE))
    cells = openpyxl.load_workbook(io.BytesIO(reviewed_sheet(store, sheet, ".xlsx"))).active
    assert [cell.value for cell in cells["A"][1:]] == HOSTILE
    assert "f" not in {cell.data_type for row in cells for cell in row}
    rows = csv_rows(reviewed_sheet(store, sheet, ".csv"))
    assert [row["claim"] for row in rows] == [HOSTILE[0], f"'{HOSTILE[1]}", *HOSTILE[2:]]
    assert [row["claim"] for row in json.loads(reviewed_sheet(store, sheet, ".json"))] == HOSTILE


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [
        ("../../a.csv", b"Statement,b\nTaxes rose.,c\n", r'^\.\./\.\./a\.csv.*the list "claim"'),
        ("a.csv", "claim\nThe café shut.\n".encode("cp1252"), r'^a\.csv.*"Encoding"'),
        ("a.docx", b"claim", r"^a\.docx: cannot read this kind of file"),
        ("a.csv", b"claim\n" + b"Taxes rose.\n" * 4, r"^a\.csv has 4 rows, and the page takes 3"),
    ],
)
def test_a_refusal_names_the_users_file_and_the_remedy(monkeypatch, name, file, message):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    with pytest.raises(InputError, match=message):
        read_sheet(Upload(name, file))


def test_an_unfinished_sheet_is_not_downloaded(tmp_path):
    store, upload = Store(tmp_path), Upload("a.csv", b"claim\nTaxes rose.\n")
    sheet = store.sheet(store.add_sheet(upload, read_sheet(upload)))
    with pytest.raises(InputError, match="Only 0 of 1 claims are checked"):
        reviewed_sheet(store, sheet, ".csv")


def finished_sheet(store):
    sheet, (first, second) = add_rows(
        store, ("The ferry sank.", "It did."), ("The ferry is new.", "It is not."), correction="The ferry is old."
    )
    before, log = store.claim(first), Document("log", "It was raised.")
    read = replace(before.asked, documents=[*before.documents, log])
    store.add_check(before, [log], read, result_for(read), "Ana")
    rate(store, first, "mostly-true", "José")
    change(store, first, "note", "- rang them\n- no answer")
    change(store, first, "correction", {"text": "The ferry sank once.", "approved": True})
    change(store, first, "aside", [{"source": "document 1", "text": "It did."}])
    change(store, second, "correction", {"text": "The ferry is old.", "approved": False})
    return sheet


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".parquet"])
def test_all_the_work_on_a_sheet_is_recognised_in_this_store_or_another(tmp_path, suffix):
    store = Store(tmp_path)
    sheet = finished_sheet(store)
    upload = Upload(f"again{suffix}", reviewed_sheet(store, sheet, suffix))

    def work(checked):
        review = checked.review and (checked.review.rating, checked.review.reviewer, checked.review.date)
        return review, checked.work.note, checked.work.aside, checked.work.correction, checked.added

    originals = list(store.claims(sheet.id))
    for target in (Store(tmp_path / "elsewhere"), store):
        again, _ = add_checked(target, upload, verdict="true")
        assert list(map(work, target.claims(again.id))) == list(map(work, originals))
    assert [(each.result, each.documents) for each in store.claims(again.id)] == [
        (each.result, each.documents) for each in originals
    ]
    first, second = (json.loads(reviewed_sheet(store, each, ".json")) for each in (sheet, again))
    assert [row["claimline_correction_status"] for row in first] == ["edited", "rejected"]
    assert [{name: row[name] for name in row if name != "evidence"} for row in second] == [
        {name: row[name] for name in row if name != "evidence"} for row in first
    ]


@pytest.mark.parametrize("fails_in", ["reading", "checking"])
@pytest.mark.parametrize("spelt", [str, str.title])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_a_row_with_an_error_comes_back_with_all_the_work_that_it_had(tmp_path, fails_in, spelt, suffix):
    store, path = Store(tmp_path), tmp_path / f"again{suffix}"
    rows = json.loads(reviewed_sheet(store, finished_sheet(store), ".json"))
    spoilt = {"claim": " "} if fails_in == "reading" else {}
    write_rows(path, [{spelt(name): cell for name, cell in (row | spoilt).items()} for row in rows])

    def peoples_cells():
        cells = [text_cells(record) for _, record in read_table(path)]
        theirs = [name for name in cells[0] if name.startswith(("claimline_review", "claimline_correction"))]
        return [{name: row[name] for name in ("claim", "evidence", *theirs)} for row in cells]

    before, elsewhere = peoples_cells(), Store(tmp_path / "elsewhere")
    again, _ = add_checked(elsewhere, Upload(path.name, path.read_bytes()), error="It failed.", verdict=None)
    path.write_bytes(reviewed_sheet(elsewhere, again, suffix))
    assert peoples_cells() == before
    assert [text_cells(record)["claimline_error"] for _, record in read_table(path)] == ["It failed."] * 2


def test_a_cell_that_could_not_be_read_stays_and_one_that_was_cleared_on_the_page_goes(tmp_path):
    text = "claim,claimline_review_note,claimline_review_added_evidence\nTaxes rose.,Ring them,See the budget\n"
    sheet, (claim,) = add_checked(store := Store(tmp_path), Upload("typed.csv", text.encode()))
    change(store, claim, "note", "")
    (row,) = csv_rows(reviewed_sheet(store, sheet, ".csv"))
    assert (row["claimline_review_note"], row["claimline_review_added_evidence"]) == ("", "See the budget")


def test_added_evidence_is_kept_where_this_store_has_worked_on_the_claim_without_it(tmp_path):
    store, elsewhere = Store(tmp_path), Store(tmp_path / "elsewhere")
    rate(store, add_rows(store, ("The ferry sank.", "It did."))[1][0], "false")
    _, (claim, _) = add_checked(store, Upload("a.json", reviewed_sheet(elsewhere, finished_sheet(elsewhere), ".json")))
    checked = store.claim(claim)
    assert (checked.added, checked.review.reviewer) == ([Document("log", "It was raised.")], "José")


def test_a_column_with_no_name_is_not_taken_for_one_that_the_sheet_lacks():
    file = json.dumps([{"": "7", "claim": "Taxes rose."}]).encode()
    (row,) = read_sheet(Upload("a.json", file, {"claim": "claim", "evidence": "", "speaker": ""}))
    assert (row.request.documents, row.origin.speaker) == ([], None)


def test_a_rating_typed_into_the_file_is_the_uploaders_and_an_unknown_one_stays_in_its_cell(tmp_path):
    store = Store(tmp_path)
    sheet, claims = add_rows(store, *((f"The town has {count} parks.", "It has.") for count in range(3)))
    for claim in claims:
        rate(store, claim, "true")
    rows = json.loads(reviewed_sheet(store, sheet, ".json"))
    rows[0]["claimline_review_rating"], rows[1]["claimline_review_rating"] = "Half True", "ture"
    again, (typed, unknown, cleared) = add_checked(store, Upload("again.json", json.dumps(rows).encode()))
    assert (store.claim(typed).review.reviewer, store.claim(unknown).review) == ("Uma", None)
    rate(store, cleared, None)
    rows = json.loads(reviewed_sheet(store, again, ".json"))
    assert [row["claimline_review_rating"] for row in rows] == ["half-true", "ture", None]


def test_a_rating_typed_into_a_row_that_nobody_worked_on_is_the_uploaders_unless_it_is_signed_or_dated(tmp_path):
    text = "claim,claimline_review_rating,claimline_review_by,claimline_review_date\n"
    text += "Taxes rose.,false,,\nRents fell.,true,Ben,\nJobs fell.,true,,2026-03-02\n"
    add_checked(store := Store(tmp_path), Upload("typed.csv", text.encode()))
    assert [each.review.reviewer for each in store.claims()] == ["Uma", "Ben", None]


def test_a_preview_guesses_the_reading_and_names_every_problem():
    text = (
        "Week 9\nRef;Statement;Proof;Said on;claimline_review_rating\n1;The café shut.;It did.;03/04/2024;true\n"
        "1;;x;;\n2;Rents fell.;;2024-03-01;ture\n3;;x;;\n"
    )
    found = preview(Upload("a.csv", text.encode("cp1252")), finds_evidence=False)
    assert (found.encoding, found.names) == ("cp1252", ["Ref", "Statement", "Proof", "Said on"])
    assert list(found.columns.values()) == ["Statement", "Proof", "Ref", "", "Said on", ""]
    assert (found.rows, found.reviewed, found.refusals, found.first_rows[0][1]) == (4, 1, [], "The café shut.")
    assert [each[:30] for each in found.warnings] == [
        "Row 3: The date is unreadable,",
        "Rows 4, 6: The claim is blank.",
        "Row 4: An earlier row has the ",
        "Row 5: There is no evidence, s",
        'Row 5: The review "ture" is no',
    ]
    unknown = preview(Upload("a.csv", b"one,two\nTaxes rose.,They fell.\n"), finds_evidence=False)
    assert [each[:22] for each in unknown.refusals] == ["Choose the column that", "a.csv has no evidence,"]


def test_a_preview_finds_the_worksheet_that_has_claims():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    for row in (["Statement"], ["Taxes rose."]):
        (book["May"] if "May" in book else book.create_sheet("May")).append(row)
    book.save(file)
    found = preview(Upload("a.xlsx", file.getvalue()), finds_evidence=True)
    assert (found.worksheets, found.worksheet, found.columns["claim"]) == (["Sheet", "May"], "May", "Statement")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet", ".pdf"])
def test_a_preview_refuses_what_is_no_table_of_claims(suffix):
    openpyxl.Workbook().save(empty := io.BytesIO())
    for file in (b"", b" \n", b"claim\n", b'"a\n', b"[]", b"[1]", b"{}", b"\xff\xfe\x00", b",,\n,,", empty.getvalue()):
        assert preview(Upload(f"a{suffix}", file), finds_evidence=True).refusals, file


def test_a_date_is_never_guessed():
    days = ["2024-03-04", "4 March 2024", "March 4, 2024 10:00", "45355", date(2024, 3, 4)]
    assert set(map(day_in, days)) == {"2024-03-04"}
    assert set(map(day_in, ["03/04/2024", "2024", "March 2024", "4 March", "soon", "9" * 50, None])) == {None}
