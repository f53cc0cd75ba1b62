"""Workbooks as different programs save them, read and given back with columns added."""

import io
import time
import tracemalloc
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.checking.tables import open_claims, write_beside
from claimline.errors import InputError
from claimline.tables.files import read_table
from claimline.tables.rows import Source

SHEET = "xl/worksheets/sheet1.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT = {
    MAIN: "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships": (
        "http://purl.oclc.org/ooxml/officeDocument/relationships"
    ),
}


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, replacements=None, sheet=None):
    contents = parts(path) | ({SHEET: sheet.encode()} if sheet else {})
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            for old, new in (replacements or {}).items():
                content = content.replace(old.encode(), new.encode())
            archive.writestr(name, content)
    return path


def built(path, rows=(("claim", "evidence"), ("A", "a"), ("B", "b")), change=None, **options):
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("May")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if change:
            change(book, sheet)
    return path


def with_rows(path, rows):
    return rewrite(built(path), sheet=f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>')


def text_cell(text, reference=""):
    return f'<c {reference and f"r={reference!r}"} t="inlineStr"><is><t>{text}</t></is></c>'


def round_trip(path, name="out.xlsx", cells=lambda record: {"verdict": record["claim"].lower()}):
    with open_claims(Source(path)) as claims:
        write_beside(path.with_name(name), claims, map(cells, claims))
    return path.with_name(name)


def values(path):
    return list(openpyxl.load_workbook(path, data_only=True).active.values)


def desk(book, sheet):
    sheet.merge_range("A1:F1", "Week 9", None)
    sheet.write_row("A3", ["claim", "share", "link"], book.add_format({"bold": True}))
    sheet.write_formula("A4", '="It "&"rose."', value="It rose.")
    sheet.write_number("B4", 0.125, book.add_format({"num_format": "0.0%"}))
    sheet.write_url("C4", "https://example.org/", string="the post")
    sheet.write_rich_string("A6", "It ", book.add_format({"italic": True}), "fell.")
    sheet.write_comment("A6", "Ask again.")
    sheet.data_validation("B4:B6", {"validate": "decimal", "criteria": "<", "value": 1})
    sheet.conditional_format("B4:B6", {"type": "data_bar", "bar_solid": True})
    sheet.set_column("A:A", 50)
    sheet.insert_textbox("A9", "Draft")
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=May!$B$4:$B$6"})
    book.add_worksheet("Notes").insert_chart("A1", chart)


def test_a_workbook_keeps_all_that_it_had(tmp_path):
    before = built(tmp_path / "in.xlsx", [], desk)
    old, new = parts(before), parts(after := round_trip(before))
    assert [name for name in old | new if old.get(name) != new.get(name)] == [SHEET]
    assert new[SHEET].partition(b"</sheetData>")[2] == old[SHEET].partition(b"</sheetData>")[2]
    assert new[SHEET].count(b"xmlns") == old[SHEET].count(b"xmlns")
    assert read_table(after) == [
        (4, {"claim": "It rose.", "share": 0.125, "link": "the post", "verdict": "it rose."}),
        (6, {"claim": "It fell.", "share": None, "link": None, "verdict": "it fell."}),
    ]
    with pytest.warns(UserWarning, match="extension is not supported"):
        sheet = openpyxl.load_workbook(after)["May"]
    assert (sheet["A1"].value, sheet["A4"].value, sheet["B4"].number_format) == ("Week 9", '="It "&"rose."', "0.0%")
    assert (sheet["D3"].value, sheet["D3"].font.b, int(sheet.column_dimensions["A"].width)) == ("verdict", True, 50)


def test_results_that_go_round_again_are_replaced_where_they_stand(tmp_path):
    rows = [["Verdict", "claim", "why"], ["old", "A", "old"], ["=1+1", "B", "old"]]
    added = {"verdict": "new", "why": None, "sure": True, "share": 0.5}
    after = round_trip(built(tmp_path / "in.xlsx", rows), cells=lambda _: added)
    assert list(openpyxl.load_workbook(round_trip(after, "again.xlsx", lambda _: added)).active.values) == [
        ("Verdict", "claim", "why", "sure", "share"),
        ("new", "A", None, True, 0.5),
        ("=1+1", "B", None, True, 0.5),
    ]


def test_a_header_that_repeats_is_no_claim_the_second_time_either(tmp_path):
    before = built(tmp_path / "in.xlsx", [["id", "claim"], [1, "A"], ["id", "claim"], [2, "B"]])
    assert [(number, record["verdict"]) for number, record in read_table(round_trip(before))] == [(2, "a"), (4, "b")]


def test_results_cover_no_note_or_merged_cell_and_are_not_hidden(tmp_path):
    def change(book, sheet):
        sheet.write("B3", "aside")
        sheet.merge_range("C2:D2", "", None)
        sheet.set_column("E:XFD", None, None, {"hidden": True})

    after = round_trip(built(tmp_path / "in.xlsx", [["claim"], ["A"], ["B"]], change))
    assert values(after)[2] == ("B", "aside", None, None, "b")
    columns = openpyxl.load_workbook(after).active.column_dimensions.values()
    assert [(each.min, each.max, each.hidden) for each in columns] == [(5, 5, False), (6, 16_384, True)]


def test_a_filter_takes_in_the_results_so_that_sorting_moves_them(tmp_path):
    after = round_trip(built(tmp_path / "in.xlsx", change=lambda _, sheet: sheet.autofilter("A1:B3")))
    assert openpyxl.load_workbook(after).active.auto_filter.ref == "A1:C3"
    assert b"'May'!$A$1:$C$3" in parts(after)["xl/workbook.xml"]


def test_an_excel_table_takes_in_the_results_once(tmp_path):
    columns = {"columns": [{"header": "claim"}, {"header": "evidence"}]}
    before = built(tmp_path / "in.xlsx", change=lambda _, sheet: sheet.add_table("A1:B3", columns))
    (table,) = openpyxl.load_workbook(round_trip(round_trip(before), "again.xlsx")).active.tables.values()
    assert (table.ref, table.autoFilter.ref) == ("A1:C3", "A1:C3")
    assert [(each.id, each.name) for each in table.tableColumns] == [(1, "claim"), (2, "evidence"), (3, "verdict")]


def test_macros_stay_in_xlsm_and_leave_xlsx(tmp_path):
    before = built(tmp_path / "in.xlsm", change=lambda book, _: book.add_vba_project(io.BytesIO(b"macros"), True))
    kept, plain = parts(round_trip(before, "out.xlsm")), parts(round_trip(before, "out.xlsx"))
    assert (kept["xl/vbaProject.bin"], kept["[Content_Types].xml"]) == (b"macros", parts(before)["[Content_Types].xml"])
    assert not [name for name, content in plain.items() if "vba" in name or b"vbaProject" in content]
    assert b"macroEnabled" not in plain["[Content_Types].xml"]
    assert b"macroEnabled" in parts(round_trip(tmp_path / "out.xlsx", "again.xlsm"))["[Content_Types].xml"]
    assert values(tmp_path / "out.xlsx")[1] == ("A", "a", "a")


@pytest.mark.parametrize(
    "replacements",
    [
        STRICT | {"<workbook ": '<workbook conformance="strict" '},
        {'<fill><patternFill patternType="none"/></fill>': "<fill/>"},
        {'<family val="2"/>': '<family val="34"/>'},
        {'<dimension ref="A1:B3"/>': '<dimension ref="A1:"/>'},
        {'Target="sharedStrings.xml"': 'Target="/xl/SharedStrings.xml"'},
    ],
    ids=["strict", "empty fill", "unknown font family", "wrong size", "part in another case"],
)
def test_what_other_programs_save_is_read_and_comes_back_in_its_own_form(tmp_path, replacements):
    after = round_trip(before := rewrite(built(tmp_path / "in.xlsx"), replacements))
    assert read_table(after)[1] == (3, {"claim": "B", "evidence": "b", "verdict": "b"})
    assert parts(after) | {SHEET: b""} == parts(before) | {SHEET: b""}
    assert (MAIN.encode() in parts(after)[SHEET]) == (MAIN not in replacements)


def test_a_sheet_with_prefixes_and_no_references_keeps_its_cells_in_place(tmp_path):
    rows = f"<row>{text_cell('claim')}</row>\n<row/>\n<row>{text_cell('A')}<c/><c><v>7</v></c></row>\n"
    sheet = f'<worksheet xmlns:x="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
    before = rewrite(built(tmp_path / "in.xlsx"), sheet=sheet.replace("<", "<x:").replace("<x:/", "</x:"))
    assert values(round_trip(before)) == [("claim", "verdict", None), (None, None, None), ("A", "a", 7)]


def test_strict_dates_phonetic_guides_and_the_anchors_of_controls_are_not_misread(tmp_path):
    claim = '<c t="inlineStr"><is><r><t>A</t></r><rPh><t>ei</t></rPh></is></c>'
    rows = f'<row>{text_cell("claim")}{text_cell("on")}</row><row>{claim}<c t="d"><v>2024-03-05</v></c></row>'
    control = {"</sheetData>": '</sheetData><controls><from><row xmlns="urn:drawing">0</row></from></controls>'}
    after = round_trip(rewrite(with_rows(tmp_path / "in.xlsx", rows), control))
    assert read_table(after) == [(2, {"claim": "A", "on": date(2024, 3, 5), "verdict": "a"})]
    assert b'<row xmlns="urn:drawing">0</row>' in parts(after)[SHEET]


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_are_read_in_either_date_system(tmp_path, from_1904):
    shown = {"d mmm yyyy": date(2024, 3, 5), "d/m/yy h:mm": datetime(2024, 3, 5, 6), "[h]:mm": timedelta(hours=36)}

    def change(book, sheet):
        for row, (pattern, value) in enumerate(shown.items(), 1):
            sheet.write_datetime(row, 0, value, book.add_format({"num_format": pattern}))

    path = built(tmp_path / "in.xlsx", [["claim"]], change, date_1904=from_1904)
    assert [record["claim"] for _, record in read_table(path)] == list(shown.values())


def test_cells_in_the_last_column_cost_no_more_than_others(tmp_path):
    rows = "".join(f'<row r="{row}">{text_cell("A")}<c r="XFD{row}" s="0"/></row>' for row in range(2, 2002))
    before = with_rows(tmp_path / "in.xlsx", f"<row>{text_cell('claim')}{text_cell('note', 'XFD1')}</row>{rows}")
    start = time.process_time()
    assert read_table(round_trip(before))[-1] == (2001, {"claim": "A", "verdict": "a", "note": None})
    assert time.process_time() - start < 3


def test_a_long_sheet_is_never_in_memory_at_once(tmp_path):
    before = with_rows(
        tmp_path / "in.xlsx", f"<row>{text_cell('claim')}</row>" + f"<row>{text_cell('A' * 20_000)}</row>" * 300
    )
    tracemalloc.start()
    try:
        round_trip(before, cells=lambda _: {"verdict": "true"})
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


def test_an_edit_during_the_check_does_not_reach_the_output(tmp_path):
    with open_claims(Source(built(tmp_path / "in.xlsx"))) as claims:
        built(tmp_path / "in.xlsx", [["claim"], ["B"], ["A"]])
        write_beside(tmp_path / "out.xlsx", claims, [{"verdict": "a"}, {"verdict": "b"}])
    assert values(tmp_path / "out.xlsx")[1:] == [("A", "a", "a"), ("B", "b", "b")]


def test_a_result_too_long_for_a_cell_names_its_row_and_writes_nothing(tmp_path):
    before = built(tmp_path / "in.xlsx", [["Week 9"], ["claim"], ["A"]])
    with pytest.raises(InputError, match=r"out\.xlsx, row 3: why would have 32,768 characters"):
        round_trip(before, cells=lambda _: {"why": "x" * 32_768})
    assert list(tmp_path.iterdir()) == [before]


@pytest.mark.parametrize("rows", ['<row r="3"/><row r="2"/>', '<row r="1048577"/>', '<row><c r="XFE2"/></row>'])
def test_a_sheet_that_excel_would_not_open_is_refused(tmp_path, rows):
    with pytest.raises(InputError, match="is damaged"):
        read_table(with_rows(tmp_path / "in.xlsx", f"<row>{text_cell('claim')}</row>{rows}"))


def test_a_small_workbook_that_would_fill_the_memory_or_the_disk_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("claimline.tables.excel_package.MAX_HELD_BYTES", 100_000)
    with pytest.raises(InputError, match=r"one row, or the formatting, in xl/worksheets/sheet1\.xml is larger"):
        read_table(with_rows(tmp_path / "wide.xlsx", f"<row>{text_cell('x' * 30_000) * 9}</row>"))
    monkeypatch.setattr("claimline.text.files.MAX_FILE_BYTES", 100_000)
    with pytest.raises(InputError, match="as text, is larger than the limit"):
        read_table(built(tmp_path / "shared.xlsx", [["claim"], *[["x" * 30_000]] * 4]))


pieces = st.sampled_from(["=1+1", "_x0041_", "_x0041", "\0", "\r ", "\n", " ", "<t>", "&amp;", "\uffff", "é😀", "007"])


@settings(max_examples=25)
@given(st.lists(pieces, min_size=1, max_size=6).map("".join))
def test_any_text_that_is_added_reads_back_as_that_text(tmp_path_factory, text):
    after = round_trip(built(tmp_path_factory.mktemp("book") / "in.xlsx"), cells=lambda _: {"why": text})
    assert read_table(after)[0][1]["why"] == text
    assert b"<f>" not in parts(after)[SHEET]


cells = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.sampled_from([0.5, 1e-20, " a ", "é<&"])


@settings(max_examples=25)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.booleans())
def test_cells_read_as_openpyxl_reads_them(tmp_path_factory, rows, inline):
    rows = [("claim", "x", "y"), *(("A", *row) for row in rows)]
    path = built(tmp_path_factory.mktemp("book") / "in.xlsx", rows, constant_memory=inline)
    assert repr([tuple(record.values()) for _, record in read_table(path)]) == repr(values(path)[1:])
