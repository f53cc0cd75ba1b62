import csv
import io
import json
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from claimline.errors import InputError
from claimline.serving.reviews import sheets
from claimline.serving.reviews.records import Upload
from claimline.serving.reviews.sheets import read_sheet, reviewed_sheet
from claimline.serving.reviews.store import Store
from kept import HOSTILE, add_checked, add_rows


def csv_rows(file, separator=","):
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig")), delimiter=separator))


def test_the_download_keeps_the_users_columns_and_order_beside_the_reviews(tmp_path):
    store = Store(tmp_path)
    text = "Desk;Statement;Proof;id\nCafé;Taxes rose.;They fell.;007\nNews;;Nothing.;3\nCity;Rents fell.;They did.;1\n"
    upload = Upload("desk.csv", text.encode("cp1252"), {"claim": "Statement", "evidence": "Proof"}, "cp1252")
    sheet, claims = add_checked(store, upload)
    store.review(claims[2], "mostly-false")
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
        store.review(claims[place], rating)
        content = reviewed_sheet(store, sheet, ".xlsx")
    cells, notes = openpyxl.load_workbook(io.BytesIO(content))
    (ratings,) = (column[2:] for column in cells.iter_cols(values_only=True) if column[1] == "claimline_review_rating")
    assert ratings == ("false", None, "true")
    assert (cells["A1"].value, notes["A1"].value) == ("Week 9", "=1+1")
    assert cells["B3"].hyperlink.target == "https://example.org/taxes"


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
        ("../../a.csv", b"Statement,b\nTaxes rose.,c\n", r'^\.\./\.\./a\.csv.*"Column for claim"'),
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


def test_a_sheet_that_is_uploaded_again_keeps_its_reviews(tmp_path):
    store = Store(tmp_path)
    sheet, (first, _) = add_rows(store, ("The ferry sank.", "It did."), ("The ferry is new.", "It is not."))
    store.review(first, "mostly-true")
    again, (_, second) = add_checked(store, Upload("again.csv", reviewed_sheet(store, sheet, ".csv")))
    store.review(second, "false")
    rows = json.loads(reviewed_sheet(store, again, ".json"))
    assert [row["claimline_review_rating"] for row in rows] == ["mostly-true", "false"]
