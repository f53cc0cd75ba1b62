import json
import tracemalloc
from datetime import date, datetime

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.checking.columns import as_columns
from claimline.checking.tables import open_claims, write_table
from claimline.errors import InputError
from claimline.tables.files import SUFFIXES, read_table, require_writable, write_rows
from claimline.tables.json_nesting import MAX_DEPTH
from claimline.tables.rows import Source

RESULT = {"id": "1", "claim": "unused", "verdict": "false"}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_output_keeps_the_users_columns_and_adds_ours(tmp_path, suffix):
    records = [{"Id": "007", "Claim ": 'Café "A",\nand; B', "note": "NA"}, {"Id": "8", "Claim ": "-5", "note": "x"}]
    write_table(tmp_path / f"out{suffix}", records, [RESULT] * 2)
    found = [list(record.items()) for _, record in read_table(tmp_path / f"out{suffix}")]
    assert [row[:3] for row in found] == [list(record.items()) for record in records]
    assert [(list(dict(row[3:])), dict(row)["claimline_verdict"]) for row in found] == [
        (list(as_columns(RESULT)), "false")
    ] * 2


def checked(source, output, result=RESULT):
    with open_claims(Source(source)) as claims:
        write_table(output, claims, [result] * len(claims))
    return output.read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("separator", ",;|\t")
def test_a_csv_keeps_its_separator_titles_and_header_however_often_it_goes_round(tmp_path, separator):
    def text(*rows):
        return "".join(separator.join(row) + "\n" for row in rows)

    titles, header, row = [["May, week 9"], []], ["", "Claim ", "Note", "Note"], ["0", "Taxes rose.", "a", "b"]
    (tmp_path / "in.csv").write_text(text(*titles, header, row))
    checked(tmp_path / "in.csv", tmp_path / "once.csv")
    twice = checked(tmp_path / "once.csv", tmp_path / "twice.csv", RESULT | {"verdict": "true"})
    added = as_columns(RESULT | {"verdict": "true"})
    assert twice.startswith(text(*titles) + separator.join([*header, *added]) + "\n" + separator.join(row))
    assert read_table(tmp_path / "twice.csv")[0][1]["claimline_verdict"] == "true"


@pytest.mark.parametrize(
    ("name", "text", "output", "separator"),
    [("a.csv", "claim\nA, b\n", "b.csv", ","), ("a.csv", "claim;id\nA;1\n", "b.tsv", "\t")],
)
def test_a_lone_column_or_another_suffix_gets_the_suffixs_separator(tmp_path, name, text, output, separator):
    (tmp_path / name).write_text(text)
    assert f"{separator}claimline_verdict" in checked(tmp_path / name, tmp_path / output)


def test_a_split_number_is_still_an_error_when_the_output_is_read(tmp_path):
    (tmp_path / "in.csv").write_text('claim,evidence\n"It fell by 4",200 people left.\nIt has 4,000 people.\n')
    checked(tmp_path / "in.csv", tmp_path / "out.csv")
    with pytest.raises(InputError, match="row 3: the comma in 4,000"):
        read_table(tmp_path / "out.csv")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_row_at_or_past_the_limit_of_nesting_is_written_whole(tmp_path, suffix):
    cells = ["[" * depth + "7" + "]" * depth for depth in (MAX_DEPTH, MAX_DEPTH + 1)]
    (tmp_path / "in.jsonl").write_text("".join(f'{{"claim": "A", "n{len(cell)}": {cell}}}\n' for cell in cells))
    with open_claims(Source(tmp_path / "in.jsonl")) as claims:
        write_table(tmp_path / f"out{suffix}", claims, [RESULT] * 2)
    written = [record for _, record in read_table(tmp_path / f"out{suffix}")]
    assert [str(record[f"n{len(cell)}"]) for record, cell in zip(written, cells, strict=True)] == cells


def test_a_spreadsheet_runs_no_cell_as_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", [{"claim": "=1+1", "@note": "-A1"}], [RESULT])
    assert list(read_table(tmp_path / "out.csv")[0][1].items())[:2] == [("claim", "'=1+1"), ("'@note", "'-A1")]


def test_parquet_takes_a_column_of_texts_and_lists(tmp_path):
    records = [{"claim": "A", "evidence": ["One."]}, {"claim": "B", "evidence": "Two."}]
    write_table(tmp_path / "out.parquet", records, [RESULT] * 2)
    assert [record["evidence"] for _, record in read_table(tmp_path / "out.parquet")] == ['["One."]', "Two."]


def test_parquet_takes_an_empty_object_and_json_takes_a_nan(tmp_path):
    for name, cell, expected in [("out.parquet", {}, "{}"), ("out.jsonl", [float("nan")], [None])]:
        write_table(tmp_path / name, [{"claim": "A", "extra": cell}], [RESULT])
        assert read_table(tmp_path / name)[0][1]["extra"] == expected


def test_a_damaged_parquet_body_is_named(tmp_path):
    path = tmp_path / "a.parquet"
    write_table(path, [{"claim": "A"}], [RESULT])
    path.write_bytes(b"PAR1" + b"\xff" * 20 + path.read_bytes()[24:])
    with pytest.raises(InputError, match="is cut short, or is not Parquet"):
        read_table(path)


@pytest.mark.parametrize("text", ['Claim\nid,claim\n1,"A, b"\n', '\nid, claim\n1, "A, b"\n'])
def test_a_title_that_names_a_column_and_a_space_after_a_comma_change_nothing(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert read_table(tmp_path / "a.csv") == [(3, {"id": "1", "claim": "A, b"})]


def test_a_file_as_a_spreadsheet_saves_it_reads_as_a_clean_one(tmp_path):
    (tmp_path / "a.CSV").write_bytes("May;\r\n;\r\nCLAIM;Evidence\r\nA, b;Café\r\n;\r\nC\r\n".encode("utf-8-sig"))
    assert read_table(tmp_path / "a.CSV") == [
        (4, {"CLAIM": "A, b", "Evidence": "Café"}),
        (6, {"CLAIM": "C", "Evidence": ""}),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "statement,evidence\nA,B\n", "no column named claim, only statement, evidence"),
        ("a.csv", "claim,evidence\n", "holds no rows"),
        ("a.csv", "claim,Claim\nA,B\n", "two columns named claim"),
        ("a.csv", "claim,evidence\nIt cost 4,000 dollars,B\n", "row 2: found 3 columns"),
        ("a.tsv", 'claim\tevidence\n"A\tB\nC"\tD\n', "row 2: a cell opens a quote that closes only in a later row"),
        ("a.jsonl", '{"text": "A"}\n', "no column named claim, only text"),
        ("a.parquet", "claim\nA\n", "is not Parquet"),
        ("a.xlsx", "claim\nA\n", "is not an Excel workbook"),
        ("a.xls", "claim\nA\n", r"cannot read this kind of file. Save it as one of .*\.xlsx"),
        ("a.csv", 'claim\nA\n"open\nB\n', "row 3: a quoted cell does not close"),
        ("a.csv", '"May\nclaim,evidence\nA,B\n', "a quote in or above the header does not close"),
        ("a.csv", " \n", "holds no rows"),
        ("a.csv", "claim;evidence\n".encode("utf-16-le").decode(), "line 1: this is not UTF-8"),
        ("a.json", '[{"claim": "A"}, {"claim": "B"', "not valid JSON .* character 31"),
        ("a.json", '{"claim": "A"}\n{"claim": "B"}', r"one object a line is \.jsonl"),
        ("a.json", '[{"claim": "A"}] []', "Extra data"),
        ("a.json", '{"claim": ["A", "B"], "id": ["1"]}', "not one table"),
        ("a.json", '[{"claim": "A", "Claim": "B"}]', "row 1: there are two columns named claim"),
        ("a.jsonl", '[{"claim": "A"}]', r"one list of objects is \.json"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "message"), [("link.csv", "is the input file"), ("no/a.csv", "folder that exists"), ("a.doc", "kind")]
)
def test_an_output_that_cannot_be_written_is_refused_first(tmp_path, name, message):
    (tmp_path / "in.csv").write_text("claim\nA\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    with pytest.raises(InputError, match=message):
        require_writable(tmp_path / name, tmp_path / "in.csv")


texts = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufffe\uffff") | st.sampled_from('",;\n<&'))


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix not in (".tsv", ".xlsm")])
@settings(max_examples=20)
@given(st.lists(st.fixed_dictionaries({"claim": texts.map("a{}".format), "note": texts.map("b{}".format)}), min_size=1))
def test_any_text_reads_back_as_written(tmp_path_factory, suffix, records):
    path = tmp_path_factory.mktemp("table") / f"out{suffix}"
    write_rows(path, records)
    assert [record for _, record in read_table(path)] == records


@pytest.mark.parametrize(
    "text",
    ['=HYPERLINK("http://localhost/", "x")', "{=1+1}", "http://localhost/", "007", "<script>", "<r>1 & <t>2</t></r>"],
)
def test_excel_holds_a_users_text_as_text(tmp_path, text):
    write_table(tmp_path / "out.xlsx", [{text: text}], [RESULT | {"correction": text}])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    (correction,) = (cell for name, cell in sheet.columns if name.value == "claimline_correction")
    found = [(cell.value, cell.data_type, cell.hyperlink) for cell in (sheet["A1"], sheet["A2"], correction)]
    assert found == [(text, "s", None)] * 3


def test_excel_keeps_numbers_and_dates_and_spells_out_what_it_would_round(tmp_path):
    record = {"claim": "A", "n": 12, "share": 0.5, "on": date(2024, 1, 2), "at": datetime(2024, 1, 2, 3), "ok": True}
    write_rows(tmp_path / "out.xlsx", [record | {"post": 1234567890123456789, "list": ["x"]}])
    assert read_table(tmp_path / "out.xlsx") == [(2, record | {"post": "1234567890123456789", "list": '["x"]'})]


def test_a_text_too_long_for_excel_is_refused_and_never_cut(tmp_path):
    with pytest.raises(InputError, match="row 2: evidence would have 32,768 characters"):
        write_rows(tmp_path / "out.xlsx", [{"claim": "A", "evidence": "x" * 32_768}])
    assert not list(tmp_path.iterdir())


def test_a_parquet_columns_type_fits_its_last_row_too(tmp_path):
    early = {"number": 1, "mixed": 1, "cited": [], "long": 2**60, "error": None}
    write_rows(
        tmp_path / "a.parquet", [*[early] * 1500, {"number": 0.5, "mixed": "x", "cited": [{"text": "A"}], "long": 0.5}]
    )
    table = pq.read_table(tmp_path / "a.parquet")
    assert table.to_pylist()[0] == {"number": 1.0, "mixed": "1", "cited": [], "long": str(2**60), "error": None}
    assert table["cited"][-1].as_py() == [{"text": "A"}]
    assert table.schema.field("error").type == "string"


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jsonl"])
def test_a_long_file_is_never_in_memory_at_once(tmp_path, suffix):
    source, output = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    write_rows(source, ({"claim": f"Claim {number}.", "evidence": "Words. " * 3000} for number in range(500)))
    tracemalloc.start()
    try:
        with open_claims(Source(source)) as claims:
            write_table(output, claims, (RESULT for _ in range(len(claims))))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < source.stat().st_size / 3
    assert read_table(output)[-1][1]["claim"] == "Claim 499."


def test_a_file_with_too_many_rows_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("claimline.checking.tables.MAX_ROWS", 2)
    (tmp_path / "a.json").write_text(json.dumps([{"claim": "A"}] * 3))
    with pytest.raises(InputError, match="more rows than the limit of 2"), open_claims(Source(tmp_path / "a.json")):
        pass
