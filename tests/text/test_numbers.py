import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.detection.numbers import compare_numbers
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
    ],
)
def test_a_quantity_is_read_however_it_is_spelt(text, value, unit):
    assert [(each.value, each.unit) for each in quantities(text)] == [(value, unit)]


@pytest.mark.parametrize("text", ["no one came", "the 3rd time", "a B52", "the second half", "often", "version 1.2.3"])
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
        ("in 1950", "in 1951", False),
        ("over ten years", "over 30 years", False),
    ],
)
def test_evidence_bears_a_number_out_or_conflicts(claim, evidence, agrees):
    assert compare_numbers(claim, evidence)[1:] == (agrees, not agrees, 0)


def test_only_the_number_that_bears_the_claim_out_is_respelt():
    found = compare_numbers("It made more than 4,000 jobs in 2019.", "Of 9,000 jobs promised, 4,200 jobs came.")
    assert found == ("Of 9,000 jobs promised, more than 4,000 jobs came.", 1, 0, 1)


@given(st.integers(3000, 10**13), st.sampled_from(["{}", "{:,}"]))
def test_digits_give_their_value(number, form):
    assert [each.value for each in quantities(f"It had {form.format(number)} parts.")] == [number]


WORDS = "over nearly half a one two twenty hundred million and of in out percent $ 0 4,000 1.5 1999 jobs , -"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_text_bears_out_its_own_numbers(text):
    assert compare_numbers(text, text)[1:] == (len(list(quantities(text))), 0, 0)
