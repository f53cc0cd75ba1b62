import pytest

from claimline.checking.tables import write_table
from claimline.errors import InputError
from claimline.text.tables import SUFFIXES, read_table, require_writable

RESULT = {"id": "1", "claim": "unused", "verdict": "false"}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_output_keeps_the_users_columns_and_adds_ours(tmp_path, suffix):
    records = [{"Id": "007", "Claim ": 'Café "A",\nand; B', "note": "NA"}, {"Id": "8", "Claim ": "-5", "note": ""}]
    write_table(tmp_path / f"out{suffix}", records, [RESULT] * 2)
    found = [list(record.items()) for _, record in read_table(tmp_path / f"out{suffix}")]
    assert found == [[*record.items(), ("claimline_verdict", "false")] for record in records]


def test_a_spreadsheet_runs_no_cell_as_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", [{"claim": "=1+1", "@note": "-A1"}], [RESULT])
    assert read_table(tmp_path / "out.csv")[0][1] == {"claim": "'=1+1", "'@note": "'-A1", "claimline_verdict": "false"}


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
        ("a.csv", "statement,evidence\nA,B\n", "no header row names the column claim"),
        ("a.csv", "claim,evidence\n", "holds no rows"),
        ("a.csv", "claim,Claim\nA,B\n", "two columns named claim"),
        ("a.csv", "claim,evidence\nIt cost 4,000 dollars,B\n", "row 2: found 3 columns"),
        ("a.tsv", 'claim\tevidence\n"A\tB\nC"\tD\n', "row 2: a cell opens a quote that closes only in a later row"),
        ("a.jsonl", '{"text": "A"}\n', "no column named claim, only text"),
        ("a.parquet", "claim\nA\n", "is not Parquet"),
        ("a.xlsx", "claim\nA\n", "cannot read this kind of file"),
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
