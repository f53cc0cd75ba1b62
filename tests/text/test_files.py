import csv
import gzip
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from claimline.errors import InputError
from claimline.text.files import MAX_FILE_BYTES, fixed_rows, headed_rows, read_json, read_json_lines, read_text

cells = st.text(st.sampled_from(list('ab é,;|\t"\n0')), max_size=8)


@given(
    st.lists(st.tuples(cells.map("x{}".format), cells.map(str.lstrip)), max_size=6),
    st.sampled_from(",;\t|"),
    st.booleans(),
)
def test_a_table_reads_back_whatever_its_separator_and_title(rows, separator, titled):
    # Such a row can read as two rows with a stray quote each, which is refused as ambiguous.
    assume(separator != "\t" or not any({"\t", "\n"} <= set("".join(row)) for row in rows))
    text = io.StringIO()
    title = [["Claims of May"], []] * titled
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([*title, ["Claim ", "note"], *rows])
    header, found = headed_rows(text.getvalue(), "table", required=["claim"])
    assert header == ["Claim ", "note"]
    assert [tuple(cells) for _, cells in found] == rows


def test_rows_keep_their_numbers_past_a_title_and_empty_rows():
    assert fixed_rows("Title\n\na\tb\n\t\nc\td\n", "table", width=2) == [(3, ["a", "b"]), (5, ["c", "d"])]


@pytest.mark.parametrize("separator", ",\t")
def test_columns_past_the_last_are_ignored_only_when_empty(separator):
    assert fixed_rows("a,b,\nc,d,,\n".replace(",", separator), "table", width=2) == [(1, ["a", "b"]), (2, ["c", "d"])]
    with pytest.raises(InputError, match="row 2: found 3 columns"):
        fixed_rows("a,b,\nc,d,e\n".replace(",", separator), "table", width=2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", None, "is missing"),
        ("a.txt", b" \n", "is empty"),
        ("a.txt", "one\ncafé".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.gz", gzip.compress(b"text " * 99, mtime=0)[:-9], "cut short or damaged"),
        ("a.gz", b"plain text", "cut short or damaged"),
    ],
)
def test_an_unreadable_file_is_named_with_its_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_text(tmp_path / name)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_text(tmp_path / "big.csv")


@pytest.mark.parametrize(("text", "message"), [("[1, 2", "not valid JSON"), ('[1, "x"]', "item 2: .*integer")])
def test_bad_json_is_located(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_json(tmp_path / "a.json", list[int])


def test_json_and_json_lines_under_each_others_name_are_told_apart(tmp_path):
    (tmp_path / "a.jsonl").write_text('[\n{"a": 1}\n]')
    with pytest.raises(InputError, match=r"row 1: .*one list of objects is \.json\."):
        read_json_lines(tmp_path / "a.jsonl", dict)
    (tmp_path / "a.json").write_text('{"a": 1}\n{"a": 2}')
    with pytest.raises(InputError, match=r"one object a line is \.jsonl\."):
        read_json(tmp_path / "a.json", list[dict])


def test_an_open_quote_is_located():
    with pytest.raises(InputError, match="table, row 3: a quoted cell does not close"):
        headed_rows('claim\nfine\n"open\nswallowed\n', "table", required=["claim"])
