"""What is settled before any model reads: parts, dates, sums, hearsay, tables and names."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.methods.reading.arithmetic import compare
from claimline.methods.reading.candidates import MOST_EMBEDDED, shortlist
from claimline.methods.reading.hearsay import is_hearsay
from claimline.methods.reading.outlines import outline_of
from claimline.methods.reading.parts import MOST_PARTS, parts_of
from claimline.methods.reading.periods import Month, Period, with_date
from claimline.methods.reading.subjects import Subject

COMMON = {"the", "crime", "shell", "dam", "dairy", "senator", "rents"}
PIECES = (
    'Rents rose fell and but , . ; " ( ) from to of May 3 2020 2021 5% doubled most said that it | \n \t ? last year'
)


def subject(claim, *documents):
    return Subject.of(claim, documents, lambda word: word.lower() not in COMMON)


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (
            "The mill opened in 1990 and now employs 40 people.",
            ["The mill opened in 1990.", "The mill now employs 40 people."],
        ),
        (
            "Ada Lorn won the race, but she missed the record.",
            ["Ada Lorn won the race.", "Ada Lorn missed the record."],
        ),
        (
            "Ada Lorn was born in Oslo and raised in Bergen.",
            ["Ada Lorn was born in Oslo.", "Ada Lorn was raised in Bergen."],
        ),
        ("Taxes went up. Services got worse.", ["Taxes went up.", "Services got worse."]),
        ("The trust runs 12 clinics and 40 vans.", None),
        (
            "He will raise income taxes and cut public spending.",
            ["He will raise income taxes.", "He will cut public spending."],
        ),
        ("The army has 500 tanks and armed drones.", None),
        ("No country has banned cars and raised taxes.", None),
        ("Salt and pepper were taxed.", None),
        ("She said that the mill closed and the town emptied.", None),
        ("The mayor did not raise taxes and cut services.", None),
    ],
)
def test_a_claim_is_split_only_where_each_part_is_asserted(claim, parts):
    assert parts_of(claim) == (parts or [claim])


@pytest.mark.parametrize(
    ("claim", "evidence", "note"),
    [
        ("Sales doubled.", "Sales went from 300 to 610.", "That is a rise of 310, or 103 percent. It doubled."),
        ("Sales tripled.", "Sales were 360, up from 300.", "That is a rise of 60, or 20 percent. It did not triple."),
        (
            "Thefts rose.",
            "There were 80 thefts last year and 100 the year before.",
            "That is a fall of 20, or 20 percent.",
        ),
        ("The price rose.", "In 2022 the price was $100. In 2021 it was $80.", "That is a rise of 20, or 25 percent."),
        (
            "The rate rose.",
            "The rate went from 10% to 15%.",
            "That is a rise of 5 percentage points, or 50 percent in relative terms.",
        ),
        ("Most flats are empty.", "Of 200 flats, 150 are empty.", "That is 75 percent, so most."),
        ("Most flats are empty.", "Only 20 of the 200 flats are empty.", "That is 10 percent, so a minority."),
        ("Crime fell.", "Rents went from 600 to 690.", ""),
        ("Rents fell.", "Rents fell by 2% in 2021 and 3% in 2022.", ""),
        ("The film scored 60%.", "The film has 26 reviews, with an average of 6.", ""),
    ],
)
def test_a_change_or_a_share_is_worked_out_from_figures_on_the_same_matter(claim, evidence, note):
    assert compare(claim, [evidence], evidence).note == note


def test_the_claim_is_restated_with_the_figure_that_bears_it_out_but_never_under_a_negation():
    evidence = "The plant employs 4,200 people."
    assert compare("It employs more than 4,000 people.", [evidence], evidence).restated == "It employs 4,200 people."
    assert compare("It does not employ more than 4,000 people.", [evidence], evidence).restated is None


@pytest.mark.parametrize(
    ("sentence", "hearsay"),
    [
        ("Posts claim that the dam is leaking.", True),
        ("There are rumours that the dam is leaking.", True),
        ('"The dam is leaking," a candidate said.', True),
        ("Ann Bell believes the dam is leaking.", True),
        ("Is the dam leaking?", True),
        ("The dam is leaking.", False),
        ("The dam is leaking, the water agency said.", False),
        ("The claim that the dam is leaking is false.", False),
        ("Posts claim that the mayor has resigned.", False),
    ],
)
def test_a_sentence_that_only_passes_the_claim_on_is_hearsay(sentence, hearsay):
    assert is_hearsay(sentence, "The dam is leaking.") == hearsay
    assert not is_hearsay(sentence, "Ann Bell said that the dam is leaking.")


@pytest.mark.parametrize(
    ("claim", "text", "dated", "excluded"),
    [
        ("The fair had 900 stalls in 2022.", "The fair had 900 stalls in 2017.", None, True),
        ("The fair had 900 stalls in 2022.", "The fair had 900 stalls in 2021/22.", None, False),
        ("The fair had 900 stalls after 2015.", "The fair had 900 stalls in 2017.", None, False),
        ("The fair began in 2022.", "The fair began in 2017.", None, False),
        ("The ship sank in 1913, killing 90 people.", "The ship sank in 1912, killing 90 people.", None, False),
        ("The fair began on 3 May 2022.", "The fair began on 9 June 2017.", None, False),
        ("Prices rose in June.", "Prices rose in April.", None, True),
        ("Prices rose in December 2021.", "Prices rose in December.", Month(2022, 1), False),
        ("Prices rose in December 2021.", "Prices rose in December.", Month(2021, 1), True),
    ],
)
def test_another_period_says_nothing_of_a_recurring_figure_but_bears_on_an_event(claim, text, dated, excluded):
    assert Period.of(claim).excludes(text, dated) == excluded


@pytest.mark.parametrize(
    ("claim", "dated"),
    [
        ("Rents rose last year.", "Rents rose in 2023."),
        ("Last month rents were higher than two years ago.", "In December 2023 rents were higher than 2022."),
        ("Last year was the hottest.", "2023 was the hottest."),
        ("His last year began twenty-five years ago.", "His last year began twenty-five years ago."),
        ("Rents rose over the last year.", "Rents rose over the last year."),
    ],
)
def test_a_date_settles_last_year(claim, dated):
    assert with_date(claim, date(2024, 1, 9), lambda _: False) == dated
    assert with_date(claim, date(2024, 1, 9), lambda _: True) == claim


@pytest.mark.parametrize(
    ("claim", "sentence", "replaced"),
    [
        ("The Aske dam is 60 metres high.", "The Brune dam is 95 metres high.", True),
        ("Crime in Aske fell sharply.", "Crime in Brune fell sharply.", True),
        ("Senator Paul Grey opposed the bill.", "Senator Linda Grey opposed the bill.", True),
        ("Senator Paul Grey opposed the bill.", "Senator Grey opposed the bill.", False),
        ("Ada Lorn was born in Oslo.", "She was born in Bergen.", False),
        ("Ada Lorn directed Tidewater.", "Ben Oste directed Tidewater.", False),
        ("Aske has the tallest dam.", "Brune has the tallest dam.", False),
    ],
)
def test_the_same_statement_about_another_name_does_not_count(claim, sentence, replaced):
    assert subject(claim).is_replaced_in(sentence) == replaced


def test_a_name_is_found_in_its_other_forms():
    assert not subject("Canada added jobs.").is_absent_from("Canadian employers hired.")
    assert subject("Canada added jobs.").is_absent_from("U.S. employers hired.")
    assert not subject("The US added jobs.").is_absent_from("Employers hired.")
    assert subject("The UK added jobs.").is_absent_from("American employers hired.")
    assert not subject("Shell left London.", text := "On Monday, Shell left.").is_absent_from(text)


@pytest.mark.parametrize(
    "table",
    [
        "| Depot | Vans |\n|---|---|\n| East | 18 |\n| West | 7 |",
        "Depot\tVans\nEast\t18\nWest\t7",
        "| Depot | Vans | | East | 18 | | West | 7 |",
    ],
)
def test_a_row_is_read_with_its_column_names(table):
    assert [line.spelt_out for line in outline_of(table).lines] == ["Depot: East, Vans: 18.", "Depot: West, Vans: 7."]


def test_a_document_has_its_title_and_only_a_date_that_stands_apart():
    release = outline_of("Jobs report\n\nFriday, January 7, 2022\n\nPay rose in December.")
    assert (release.title, release.dated) == ("Jobs report", Month(2022, 1))
    story = outline_of("Ada Lorn was born on 9 April 1952 in Oslo. She paints.")
    assert (story.title, story.dated) == ("", None)


def test_the_shortlist_of_a_long_document_holds_the_match_and_what_follows_it():
    texts = [f"Filler sentence number {number}." for number in range(5000)]
    texts[3000] = "The ferry carries 900 passengers."
    kept = shortlist("The ferry carries 200 passengers.", texts)
    assert {3000, 3001} <= set(kept)
    assert len(kept) <= MOST_EMBEDDED


@given(*[st.lists(st.sampled_from(PIECES.split(" ")), min_size=1, max_size=25).map(" ".join)] * 2)
def test_any_text_is_taken_and_no_line_is_altered(claim, text):
    assert all(line.text.strip() in " ".join(text.split()) for line in outline_of(text).lines)
    assert 1 <= len(parts_of(claim)) <= MOST_PARTS
    sums = compare(claim, [text], text)
    assert sums.borne_out + sums.conflicting <= sums.claimed
    assert not Period.of(claim).excludes(claim, None)
    assert not subject(claim).is_replaced_in(claim)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Crime has not doubled.", "Crime rose from 100 cases in 2010 to 110 cases in 2020."),
        ("Crime rose by half.", "Crime rose from 200 to 300 cases."),
        ("The bank raised its rate by 0.25 percentage points.", "The bank raised its rate from 0.25% to 0.5%."),
        ("Support rose by 5 percentage points.", "Support was 5% in May and is 10% now."),
        ("Women are twice as likely as men to be ill.", "Illness affects 5% of men, compared with 10% of women."),
        ("Ticket prices doubled.", "Ticket prices doubled and now range from $20 to $30."),
        ("Temperatures rose 5 degrees.", "Temperatures rose from -5 to 0 degrees."),
        ("Prices rose in 2023.", "Prices rose by an average of 5% in 2023, compared with 8% in 2022."),
        ("Most voters oppose the plan.", "Only 30% of voters support the plan; the others oppose it."),
        ("Tesla made a profit of $2 billion.", "Tesla posted a profit of $2 billion."),
        ("Claims for benefit fell to 210,000.", "Initial claims for benefit fell to 210,000."),
        ("Measles is spread by coughing.", "Measles is a viral infection spread by coughing."),
        ("Inflation was 2.9%.", "Inflation was 2.9%, according to Eurostat."),
        ("The firm had 500 staff in 2023.", "Founded in 1998, the firm had 500 staff."),
        ("Prices rose 3% in March.", "Prices rose 3% last month, after 2% in February."),
        ("Prices rose 3% in March.", "March saw prices rise 3%, after 2% in February."),
        ("The minimum wage is $15 in 2025.", "Wage notice\n\n12 December 2024\n\nThe minimum wage is $15 in 2025."),
        ("The firm employs 2000 people in 12 offices.", "In 1998 the firm employed 2,000 people."),
        ("Theresa May won 318 seats.", "She won 318 seats in June."),
        ("France banned short flights.", "The French government banned short flights."),
    ],
)
def test_no_rule_stands_against_sound_evidence(claim, evidence):
    sums = compare(claim, [evidence], evidence)
    assert (sums.wrong_unit, sums.worked < 0, "fall" in sums.note, "minority" in sums.note) == (False,) * 4
    assert not is_hearsay(evidence, claim)
    assert not Period.of(claim).excludes(evidence, outline_of(evidence).dated)
    assert not subject(claim).is_replaced_in(evidence)


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("A vaccine causes autism.", "A blogger claims a vaccine causes autism."),
        ("500 people died in the flood.", "An anonymous account claims 500 people died in the flood."),
        ("Says the mayor stole money.", "Rumour has it that the mayor stole money, but nobody has checked."),
        ("The firm closed the plant in May.", "The firm plans to close the plant in May."),
    ],
)
def test_further_forms_of_hearsay(claim, sentence):
    assert is_hearsay(sentence, claim)


def test_letters_that_only_look_english_do_no_harm():
    assert outline_of("\u017feptember 1790\n\nIt rained.").dated is None
    assert compare("Sales tr\u0131pled.", [text := "Sales rose from 10 to 30."], text).worked == 0
    assert with_date(claim := "Sales rose TH\u0130S year.", date(2024, 1, 9), lambda _: False) == claim


def test_a_first_sentence_with_a_footnote_mark_is_no_title():
    titles = [
        outline_of(f"{first}\n\nIt was sold in 1410.").title for first in ("It was built in 1290.[1]", "A castle")
    ]
    assert titles == ["", "A castle"]
