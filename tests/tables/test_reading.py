"""One table, as people really save it."""

import json
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from claimline.checking.tables import open_claims
from claimline.errors import InputError
from claimline.tables import json_list
from claimline.tables.files import read_table, stream_table
from claimline.tables.json_nesting import DECODER, MAX_DEPTH
from claimline.tables.rows import OptionNames, Source

EXPECTED = [
    ("007", 'The café said "no"; twice, today.', ["It said yes.\nOnce."]),
    ("8", "NA", []),
    ("x", "Taxes rose.", ["null"]),
]
TABLE = pd.DataFrame(
    [(claim_id, claim, evidence[0] if evidence else None) for claim_id, claim, evidence in EXPECTED],
    columns=["id", "claim", "evidence"],
)
UNTIDY = TABLE.reindex([0, 9, 1, 2, 8]).rename(columns={"claim": "Claim ", "evidence": "EVIDENCE\u00a0"})
OPTIONS = OptionNames("--column {}=NAME", "--encoding", "--sheet")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def titled_workbook(path):
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"Read me": ["Claims of May"]}).to_excel(writer, sheet_name="Notes")
        UNTIDY.to_excel(writer, sheet_name="May", index=False, startrow=3, startcol=1)
        pd.DataFrame([["Type", "Claim"]]).to_excel(writer, sheet_name="May", index=False, header=False)


def saved(text):
    return lambda path: path.write_bytes(text.encode())


WAYS = {
    "plain.csv": lambda path: TABLE.to_csv(path, index=False),
    "indexed.csv": TABLE.to_csv,
    "windows.CSV": saved("\ufeffMay;;\r\n;;\r\n" + UNTIDY.to_csv(sep=";", index=False).replace("\n", "\r\n")),
    "hinted.csv": saved("sep=|\n" + TABLE.to_csv(sep="|", index=False)),
    "mac.csv": saved(TABLE.to_csv(index=False).replace("\n", "\r")),
    "joined.csv": saved("".join("\ufeff" + part.to_csv(index=False) for part in (TABLE[:1], TABLE[1:]))),
    "tabs.tsv": lambda path: UNTIDY.to_csv(path, sep="\t", index=False),
    "plain.xlsx": lambda path: TABLE.to_excel(path, index=False, engine="openpyxl"),
    "titled.xlsx": titled_workbook,
    **{f"{orient}.json": saved(UNTIDY.to_json(orient=orient)) for orient in ("records", "columns", "split")},
    "table.json": saved(UNTIDY.to_json(orient="table", index=False)),
    "nan.json": saved("\ufeff" + json.dumps(TABLE.to_dict("records"), indent=2)),
    "lists.json": saved(json.dumps(TABLE.to_dict("list"))),
    "wrapped.json": saved(json.dumps({"count": 3, "claims": TABLE.to_dict("records")})),
    "lines.jsonl": saved("\ufeff" + UNTIDY.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n")),
    "plain.parquet": TABLE.to_parquet,
    "untidy.parquet": lambda path: UNTIDY.astype("category").to_parquet(path, index=False),
}


def requests_in(path, **settings):
    with open_claims(Source(path, optional=("evidence", "id"), options=OPTIONS, **settings)) as claims:
        found = list(claims.requests())
    return [
        (request.id, request.claim, request.error or [each.text for each in request.documents]) for request in found
    ]


@pytest.mark.parametrize("name", WAYS)
def test_every_ordinary_way_to_save_a_table_gives_the_same_requests(tmp_path, name):
    WAYS[name](tmp_path / name)
    assert requests_in(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 5001), ("utf-16", 1)])
def test_another_encoding_is_an_option_that_the_error_names(tmp_path, encoding, line):
    (tmp_path / "a.csv").write_text("claim\n" + "Tea.\n" * 4999 + "Café.\n", encoding=encoding)
    with pytest.raises(InputError, match=f"line {line}: this is not UTF-8 text.*--encoding.*{encoding}"):
        requests_in(tmp_path / "a.csv")
    assert requests_in(tmp_path / "a.csv", encoding=encoding)[-1] == ("5000", "Café.", [])


@pytest.mark.parametrize("encoding", ["utf-9", "rot13"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("claim\nA\n")
    with pytest.raises(InputError, match="is not an encoding"):
        requests_in(tmp_path / "a.csv", encoding=encoding)


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_json", "to_parquet"])
def test_another_column_name_is_an_option_that_the_error_names(tmp_path, save):
    path = tmp_path / f"a.{save.removeprefix('to_').replace('excel', 'xlsx')}"
    getattr(TABLE.rename(columns={"claim": "Statement", "evidence": "Source"}), save)(path)
    with pytest.raises(InputError, match=r"no column named claim, only id, Statement, Source.*--column claim=NAME"):
        requests_in(path)
    with pytest.raises(InputError, match=r"no column named Sorce, .*--column evidence=NAME"):
        requests_in(path, columns={"claim": "statement", "evidence": "Sorce"})
    assert requests_in(path, columns={"claim": "statement", "evidence": "Source"}) == EXPECTED


def test_a_named_column_takes_the_place_of_one_with_our_name(tmp_path):
    (tmp_path / "a.csv").write_text("Claim,Text,Note,Note\n17,Taxes rose.,a,b\n")
    source = Source(tmp_path / "a.csv", columns={"claim": "text"})
    found = [(row.number, source.renamed(row.record)) for row in stream_table(source)]
    assert found == [(2, {"claim": "Taxes rose.", "Note": "a", "Note (2)": "b"})]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "claim,evidence\nIt rose.,B\nIt cost 4,000,B\nIt fell.,B\n", "row 3: found 3 columns"),
        ("a.csv", 'claim,evidence\nIt rose.,B\n"No" he said,B\nIt fell.,B\n', "row 3: a quoted cell"),
        ("a.jsonl", '{"claim": "It rose."}\n{"claim": \n{"claim": "It fell."}\n', "row 2: not valid JSON"),
        ("a.json", '[{"claim": "It rose."}, 7, {"claim": "It fell."}]', "row 2: this is not an object"),
    ],
)
def test_a_bad_row_gets_its_error_and_the_others_go_on(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    first, bad, last = requests_in(tmp_path / name)
    assert (first[:2], last[:2]) == (("1", "It rose."), ("3", "It fell."))
    assert f"{name}, {message}" in bad[2]


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 600, 990, 20_000])
@pytest.mark.parametrize(
    ("name", "form"), [("a.jsonl", "{}\n{}\n{}"), ("a.json", "[{},{},{}]"), ("a.json", '{{"rows": [{},{},{}]}}')]
)
def test_a_row_that_is_nested_too_deeply_spoils_no_other(tmp_path, name, form, depth):
    deep = '{"claim": "It held.", "more": [' + '{"]":' * depth + '"\\"["' + "}" * depth + "]}"
    (tmp_path / name).write_text(form.format('{"claim": "It rose."}', deep, '{"claim": "It fell."}'))
    first, bad, last = requests_in(tmp_path / name)
    assert (first, bad[1], last) == (("1", "It rose.", []), "It held.", ("3", "It fell.", []))
    assert "row 2: 'more' is nested too deeply" in bad[2]


def test_names_that_are_made_up_hide_no_column(tmp_path):
    (tmp_path / "a.csv").write_text("claim,Note,Note (2),Note,,column 5\nA,b,c,d,e,f\n")
    assert list(read_table(tmp_path / "a.csv")[0][1].values()) == list("Abcdef")


def test_a_tsv_file_without_quoting_keeps_a_quotation(tmp_path):
    (tmp_path / "a.tsv").write_text('claim\tevidence\n"No," he said.\tHe said "yes".\n')
    assert requests_in(tmp_path / "a.tsv") == [("1", '"No," he said.', ['He said "yes".'])]


def test_several_sheets_of_claims_need_the_option_and_a_hidden_one_does_not(tmp_path):
    book = workbook(path := tmp_path / "a.xlsx", May=[["claim"], ["A"]], June=[["claim"], ["B"]])
    with pytest.raises(InputError, match=r"several sheets: May, June\. Choose one with --sheet"):
        requests_in(path)
    with pytest.raises(InputError, match="no sheet named July, only May, June"):
        requests_in(path, sheet="July")
    assert requests_in(path, sheet="june") == [("1", "B", [])]
    book["June"].sheet_state = "hidden"
    book.save(path)
    assert read_table(path) == [(2, {"claim": "A"})]


def test_excel_cells_read_as_they_are_shown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "claim"])
        sheet.write_number(1, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write_formula(1, 1, '="It "&"rose."', value="It rose.")
        sheet.write_row(3, 0, [8.0, "One.\r\nTwo.", None, "aside"])
    assert read_table(tmp_path / "a.xlsx") == [
        (2, {"id": "007", "claim": "It rose."}),
        (4, {"id": 8, "claim": "One.\nTwo.", "column 4": "aside"}),
    ]


def test_a_formula_that_was_never_calculated_is_its_own_text(tmp_path):
    workbook(tmp_path / "a.xlsx", May=[["claim"], ["A"], ['=HYPERLINK("x")'], ["B"], ["=1+1"]])
    assert [record["claim"] for _, record in read_table(tmp_path / "a.xlsx")] == ["A", '=HYPERLINK("x")', "B", "=1+1"]


def test_a_workbook_that_is_cut_short_or_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    workbook(path := tmp_path / "a.xlsx", May=[["claim"], ["x" * 30_000]])
    with zipfile.ZipFile(path) as whole, zipfile.ZipFile(tmp_path / "cut.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -90 if "worksheets" in name else None])
    with pytest.raises(InputError, match="is damaged"):
        read_table(tmp_path / "cut.xlsx")
    monkeypatch.setattr("claimline.text.files.MAX_FILE_BYTES", 20_000)
    with pytest.raises(InputError, match="unpacked, is larger than the limit"):
        read_table(path)


values = st.recursive(st.none() | st.integers() | st.text('a],"\\ ', max_size=9), st.lists, max_leaves=4)


@given(st.lists(values | st.fixed_dictionaries({"claim": values})), st.sampled_from([None, 1]), st.integers(1, 9))
def test_a_json_list_reads_the_same_however_it_is_cut_into_pieces(tmp_path_factory, items, indent, piece):
    (path := tmp_path_factory.mktemp("json") / "a.json").write_text(json.dumps(items, indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_list, "_PIECE", piece)
        found = [row.record for row in json_list.read_json_list(Source(path))]
    assert found == [item if isinstance(item, dict) else {} for item in items]


@given(values)
def test_json_that_is_too_deep_is_kept_as_its_own_text(value):
    text = "[" * 2000 + json.dumps(value) + "]" * 2000
    found, depth = DECODER.decode(text), 0
    while isinstance(found, list):
        (found,), depth = found, depth + 1
    assert "[" * depth + found + "]" * depth == text
