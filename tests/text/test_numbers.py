from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.methods.reading.arithmetic import compare
from claimline.text.numbers import quantities


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("4,000 jobs", 4000, "count"),
        ("Four Thousand jobs", 4000, "count"),
        ("two hundred and fifty-six thousand", 256_000, "count"),
        ("a million", 1e6, "count"),
        ("half a million", 5e5, "count"),
        ("two dozen", 24, "count"),
        ("seventeen", 17, "count"),
        ("$2.5 billion", 2.5e9, "money"),
        ("£3m", 3e6, "money"),
        ("forty dollars", 40, "money"),
        ("46.5%", 46.5, "percent"),
        ("twelve per cent", 12, "percent"),
        ("one in five", 20, "percent"),
        ("9 out of 10", 90, "percent"),
        ("three-quarters of them", 75, "percent"),
        ("half of them", 50, "percent"),
        ("in 1950.", 1950, "year"),
        ("at -2 percent", -2, "percent"),
        ("4.6 percentage points", 4.6, "points"),
        ("USD 1,200 million", 1.2e9, "money"),
    ],
)
def test_a_quantity_is_read_however_it_is_spelt(text, value, unit):
    assert [(each.value, each.unit) for each in quantities(text)] == [(value, unit)]


@pytest.mark.parametrize(
    "text",
    [
        "no one came",
        "the 3rd time",
        "a B52",
        "the second half",
        "often",
        "version 1.2.3",
        "covid-19",
        "5^3",
        "10^-9",
        "12.5^10",
        "s\u0131x",
    ],
)
def test_what_is_no_quantity(text):
    assert list(quantities(text)) == []


@pytest.mark.parametrize(
    ("claim", "evidence", "agrees"),
    [
        ("4,000 jobs", "four thousand jobs", True),
        ("more than 4,000 jobs", "4,200 jobs", True),
        ("more than 4,000 jobs", "3,900 jobs and 9,000 visitors", False),
        ("more than 4,000 jobs", "fewer than 4,000 jobs", False),
        ("more than 4,000 jobs", "over 4000 jobs", True),
        ("3 million people", "11 million people", False),
        ("3 million people", "3,020,000 residents", True),
        ("nearly half of them", "48 percent of them", True),
        ("nearly 100 shops", "140 shops", False),
        ("under $20", "$18", True),
        ("up to 500 homes", "2 homes", False),
        ("5 percent", "5 percentage points", False),
        ("grew by 2%", "changed by -2%", False),
        ("fell by 2%", "changed by -2%", True),
        ("4,000 jobs", "up to 4,000 jobs", False),
        ("at least 4,000", "at most 4,000", False),
        ("at least 4,000", "more than 5,000", True),
        ("more than 4,000", "fewer than 9,000", False),
        ("under 10 percent", "more than 5 percent", False),
        ("50 seats", "49 seats", False),
        ("100 percent", "98 percent", False),
        ("a third of them", "33 percent of them", True),
        ("more than 1500 staff", "1,800 staff", True),
        ("more than 1,000 staff", "1800 staff", True),
        ("2,000 staff", "opened in 2000", False),
        ("over ten years", "over 30 years", False),
    ],
)
def test_evidence_bears_a_number_out_or_conflicts(claim, evidence, agrees):
    sums = compare(claim, [evidence], evidence)
    assert bool(sums.borne_out) == agrees


@given(st.integers(3000, 10**13), st.sampled_from(["{}", "{:,}"]))
def test_digits_give_their_value(number, form):
    assert [each.value for each in quantities(f"It had {form.format(number)} parts.")] == [number]


WORDS = "over nearly half a one two twenty hundred million and of in out percent $ 0 4,000 1.5 1999 jobs , -"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_text_is_read_in_order_and_its_numbers_bear_themselves_out(text):
    found = list(quantities(text))
    assert all(each.agrees_with(each) for each in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    sums = compare(text, [text], text)
    assert (sums.conflicting, sums.wrong_unit) == (0, False)
