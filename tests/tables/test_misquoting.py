"""CSV that is well formed, and does not say what its author meant."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import InputError
from claimline.tables.files import read_table, stream_table, write_rows
from claimline.tables.rows import Source


def saved(folder, text):
    (folder / "a.csv").write_text(text)
    return folder / "a.csv"


@pytest.mark.parametrize(
    "text",
    [
        'claim,evidence\n"We built it,They did not.\nRents fell.,They rose.\nThe screen is 27",It is smaller.\n',
        'claim,evidence\nRents fell.,"They rose\nThe screen is big.,It is 27"\n',
        'claim,evidence\n"We built it,They did not.\n\nThe screen is big.,It is 27"\n',
        'claim,evidence\n"We built it\nRents fell.,They rose.\nIt cost 4,000, or more",No.\n',
        'id;claim;evidence\n1;"We built it;\n2;Rents fell, a lot.;\n3;It is ours";No.\n',
        'id,claim,evidence,note\n1,"We built it,No.\n2,It is ours",No.\n3,Rents fell.,No.\n',
        'claim, evidence\n"We built it, They did not.\nThe screen is 27", It is smaller.\n',
        'id,claim\n1,"We built it\n2,The screen is 27"\n',
    ],
)
def test_a_quote_that_swallows_rows_refuses_the_file(tmp_path, text):
    with pytest.raises(InputError, match="row 2: a cell opens a quote that closes only in a later row"):
        read_table(saved(tmp_path, text))


@pytest.mark.parametrize(
    "cell",
    [
        "One line.\nAnother, with a comma.",
        "It rose, he said.\n\nIt fell, she said.\nIt held, they said.",
        "It cost 4,000.\nThen 5,000.",
        "He came,\nhe saw,\nhe left.",
        "year,rate\n2020,5\n2021,6",
        '[\n"One.",\n"Two.",\n"Three."\n]',
    ],
)
@pytest.mark.parametrize("column", ["claim", "evidence"])
def test_a_cell_of_several_lines_is_one_cell(tmp_path, cell, column):
    record = {"claim": "Rents fell.", "evidence": "They rose."} | {column: cell}
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([record, record.values()])
    assert read_table(tmp_path / "a.csv") == [(2, record)]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("claim,evidence", "The town has 4,000 people.", "the comma in 4,000"),
        ("claim,evidence", "The town has 4,250 people.,", "the comma in 4,250"),
        ("claim,evidence", "The town has 4,000 people.,No.", "found 3 columns.*the comma in 4,000"),
        ("claim,evidence", "4,500 people left.", "the comma in 4,500"),
        ("claim,speaker", "It cost $4,500", "the comma in 4,500"),
        ("claim,evidence,date", "It grew.,It has 4,000 people.", "the comma in 4,000"),
        ("claim,evidence,date", "It cost Rs 4,00,000 then.", "the comma in 4,00,000"),
        ("reach,claim,evidence", "4,000,It grew.", "the comma in 4,000"),
        ("claim,evidence", "He said, we won.,", "found 3 columns"),
        ("claim,evidence", "It rose 4,5 percent.,", "found 3 columns"),
    ],
)
def test_a_comma_that_splits_a_cell_is_that_rows_error(tmp_path, header, row, cause):
    sound = ",".join("Word." for _ in header.split(","))
    path = saved(tmp_path, f"{header}\n{sound}\n{row}\n{sound}\n")
    assert [bool(row.error) for row in stream_table(Source(path))] == [False, True, False]
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        read_table(path)


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("id,claim\n1,500 people left.\n", ["500 people left."]),
        ("id,claim\n1,500 people left.,\n2,Rents fell.,\n", ["500 people left.", "Rents fell."]),
        ("claim,shares\nRents fell by 4,120\nRents rose.,35\n", ["Rents fell by 4", "Rents rose."]),
        ("claim,evidence\nIt shut in 2019,200 people left.\n", ["It shut in 2019"]),
        ("claim,date\nRents fell by 4,2024-03-01\n", ["Rents fell by 4"]),
        ("claim,evidence\nRents fell.,No.,,\nRents rose.,No.\n", ["Rents fell.", "Rents rose."]),
        ("claim;evidence\nIt has 4,000 people.;No.\n", ["It has 4,000 people."]),
        ("claim\nIt has 4,000 people.\n", ["It has 4,000 people."]),
    ],
)
def test_numbers_that_only_stand_side_by_side_are_two_cells(tmp_path, text, claims):
    assert [record["claim"] for _, record in read_table(saved(tmp_path, text))] == claims


words = st.lists(st.sampled_from(["Rents", "fell", "by 4", "in May,"]), min_size=1, max_size=4).map(" ".join)
sentences = words.map("{} then.".format)


@given(st.lists(st.tuples(sentences, sentences), min_size=2, max_size=6), st.sampled_from(";|\t"), st.data())
def test_two_stray_quotes_never_join_rows_in_silence(tmp_path_factory, rows, separator, data):
    rows = list(map(list, rows))
    first, last = sorted(data.draw(st.sets(st.integers(0, len(rows) - 1), min_size=2, max_size=2)))
    opens, closes = data.draw(st.tuples(st.integers(0, 1), st.integers(0, 1)))
    rows[first][opens], rows[last][closes] = f'"{rows[first][opens]}', f'{rows[last][closes]}"'
    text = "\n".join(map(separator.join, [["claim", "evidence"], *rows]))
    with pytest.raises(InputError, match=f"row {first + 2}: .*quote"):
        read_table(saved(tmp_path_factory.mktemp("csv"), text))


cells = st.lists(st.sampled_from(["4", "000", "a", ",", "\n", " a", '"']), max_size=5).map("".join)


@given(st.lists(st.fixed_dictionaries({"claim": cells.map("a {}".format), "evidence": cells}), min_size=1))
def test_what_is_written_never_reads_as_misquoted(tmp_path_factory, records):
    records = [record | {"evidence": record["evidence"].lstrip(" ")} for record in records]
    write_rows(path := tmp_path_factory.mktemp("csv") / "a.csv", records)
    assert [record for _, record in read_table(path)] == records
