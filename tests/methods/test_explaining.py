"""Reasons, parts and arguments, from invented readings."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.labels import ALL_VERDICTS
from claimline.methods.detection.detector import Detection
from claimline.methods.explaining.accounts import Account, accounts_of
from claimline.methods.explaining.arguments import composed
from claimline.methods.explaining.reasons import reason_for
from claimline.methods.reading.candidates import OTHER_PERIOD, UNNAMED
from claimline.methods.reading.passages import Passage
from claimline.methods.reading.readings import Scope
from claimline.records import Document, joined
from readings import REFUTES, SILENT, SUPPORTS, account_of, line, reading

WHOLE, PASSAGE, PART = Scope.WHOLE, Scope.PASSAGE, Scope.PART


@pytest.mark.parametrize(
    ("claim", "verdict", "chances", "text", "reason"),
    [
        (
            "Pay fell 23%.",
            "false",
            REFUTES,
            "Rents rose 9% and pay fell 2.3%.",
            "The claim says 23%; the evidence says 2.3%: {}",
        ),
        (
            "It opened in 1950.",
            "false",
            REFUTES,
            "It opened in 1962.",
            "The claim says 1950; the evidence says 1962: {}",
        ),
        ("The mill is open.", "false", REFUTES, "The mill is shut.", "The evidence contradicts the claim: {}"),
        ("The mill is open.", "false", SILENT, "The mill is old.", "The evidence weighs against the claim: {}"),
        ("It hired over 4,000.", "true", SUPPORTS, "It hired 4,200.", "The evidence bears the claim out: {}"),
        (
            "Rents tripled.",
            "false",
            REFUTES,
            "Rents went from 600 to 690.",
            "The evidence contradicts the claim: {} That is a rise of 90, or 15 percent, so it did not triple.",
        ),
        (
            "The mill has a canteen.",
            "unverified",
            SILENT,
            "The mill is old.",
            "The evidence does not mention “canteen”. The nearest passage says {}",
        ),
        (
            "The mill hired Ann on a two-year contract.",
            "half-true",
            SILENT,
            "The mill hired Ann.",
            "The evidence does not mention “two-year contract”. It says {}",
        ),
    ],
)
def test_the_reason_names_what_decided(claim, verdict, chances, text, reason):
    account = account_of(claim, verdict, reading(WHOLE, chances, line(0, text), of=claim))
    assert (reason_for(account), account.omitted) == (reason.format(f"“{text}”"), None)


@pytest.mark.parametrize(("set_aside", "missing"), [(OTHER_PERIOD, "this for December 2019"), (UNNAMED, "Canada")])
def test_an_unverified_claims_reason_says_what_the_evidence_has_nothing_on(set_aside, missing):
    finding = account_of("Canada added 9 jobs in December 2019.", "unverified", reading(WHOLE, SILENT, line())).finding
    nearest = replace(line(), set_aside=set_aside)
    dossier = replace(finding.dossier, evidence=Passage(), readings=(), passed_over=[nearest], unnamed=["Canada"])
    assert reason_for(Account(replace(finding, dossier=dossier))).startswith(f"The evidence has nothing on {missing}. ")


@pytest.mark.parametrize(
    ("claim", "texts", "opening"),
    [
        ("Pay is 4% and rent is 9%.", ["Rent is 3%.", "Pay is 4%."], "The claim says 9%; the evidence says 3%"),
        ("In 2020 it employed 500 people.", ["Founded in 1950, it employs 300 people."], "The claim says 500;"),
        ("Ann is a mother of four.", ["Mother-of-two Ann, 35, lives here."], "The evidence contradicts the claim"),
        (
            "He got a two-year ban.",
            ["He got a four-month ban."],
            "The claim says two-year; the evidence says four-month",
        ),
        ("The mill employs 500 people.", ["It closed 3 weeks ago."], "The evidence contradicts the claim"),
    ],
)
def test_two_figures_are_set_against_each_other_only_if_they_are_of_the_same_thing(claim, texts, opening):
    lines = [line(at, text) for at, text in enumerate(texts)]
    readings = reading(WHOLE, REFUTES, *lines, of=claim), reading(PASSAGE, REFUTES, lines[0], of=claim)
    assert reason_for(account_of(claim, "false", *readings)).startswith(opening)


def test_a_long_sentence_is_shortened_but_keeps_its_catch():
    text = f"{'As all now know ' * 8}the mill is open, {'and so it goes ' * 6}but only in July."
    reason = reason_for(account_of("The mill is open.", "true", reading(WHOLE, SUPPORTS, line(0, text))))
    assert re.search("“… .*the mill is open.*but only in July.”", reason)


def test_a_rumour_is_called_one():
    rumour = line(0, "Posts claim that the mill is open.", hearsay=True)
    reason = reason_for(account_of("The mill is open.", "unverified", reading(WHOLE, SUPPORTS, rumour)))
    assert reason.startswith("The evidence only passes the claim on")


def test_an_answer_is_quoted_with_its_question():
    lines = [line(0, text, position=at) for at, text in enumerate(["Is the mill open?", "No.", "It shut in May."])]
    account = account_of("The mill is open.", "false", reading(WHOLE, REFUTES, *lines, of="The mill is open."))
    assert reason_for(account).endswith("“Is the mill open? No. It shut in May.”")


def test_each_part_has_its_own_verdict_and_passage():
    won, slow = line(0, "Ivo won the race."), line(1, "Ivo missed the record.")
    account = account_of(
        "Ivo won the race and broke the record.",
        "half-true",
        reading(WHOLE, REFUTES, won, slow),
        reading(PART, SUPPORTS, won, of="Ivo won the race."),
        reading(PART, REFUTES, slow, of="Ivo broke the record."),
    )
    assert [(part.verdict, part.cited) for part in account.parts] == [
        ("true", [(won, "supports")]),
        ("false", [(slow, "refutes")]),
    ]
    assert reason_for(account) == (
        "The evidence bears out “Ivo won the race”, but contradicts “Ivo broke the record”: “Ivo missed the record.”"
    )
    assert [each.text.partition(":")[0] for each in composed(account)] == [
        "It contradicts the part “Ivo broke the record”",
        "It supports the part “Ivo won the race”",
    ]


def test_the_fact_left_out_is_the_line_without_which_the_claim_looks_true():
    texts = ["The mill is open to visitors.", "Its wheel was painted last spring.", "Visits are on one day a year."]
    lines = [line(0, text, position=at) for at, text in enumerate(texts)]

    def detect(cases):
        chances = [0.1 if "one day" in joined(case.sentences) else 0.9 for case in cases]
        return [Detection({"true": true, "half-true": 1 - true, "false": 0}, True) for true in chances]

    finding = account_of(texts[0], "half-true", reading(WHOLE, SUPPORTS, *lines)).finding
    (account,) = accounts_of([finding], SimpleNamespace(detect=detect), SimpleNamespace(read=lambda *_: []))
    assert account.omitted == account.cited[0].line == lines[2]
    assert reason_for(account) == f"The claim leaves this out: “{texts[2]}”"


@pytest.mark.parametrize(("verdict", "chances"), [("true", SUPPORTS), ("false", REFUTES)])
def test_the_line_that_decides_by_itself_is_cited_before_one_with_more_of_the_claims_words(verdict, chances):
    texts = ["The mill is the oldest stop on the county trail.", "It was built in stone.", "No other is older."]
    lines = [line(0, text, position=at) for at, text in enumerate(texts)]

    def read(pairs, _):
        return [reading(PASSAGE, chances if text == texts[2] else SILENT, lines[0]).impression for text, _ in pairs]

    claim = "The mill is the oldest in the county."
    unread = account_of(claim, verdict, reading(WHOLE, chances, *lines, of=claim))
    (account,) = accounts_of([unread.finding], SimpleNamespace(detect=lambda _: []), SimpleNamespace(read=read))
    assert (unread.cited[0].line, account.cited[0].line) == (lines[0], lines[2])
    assert f": “{texts[2]}”" in reason_for(account)


def test_a_stance_is_shown_only_if_it_counted_and_decisive_documents_disagree():
    first, second = line(0), line(1, "The mill is shut.")

    def account(against):
        readings = [(WHOLE, SUPPORTS, first, second), (PASSAGE, SUPPORTS, first), (PASSAGE, against, second)]
        return account_of("The mill is open.", "true", *(reading(*each) for each in readings))

    overruled, divided = account((0.1, 0.3, 0.6)), account(REFUTES)
    assert ([stance for _, stance in overruled.cited], overruled.finding.needs_review) == (
        ["supports", "neutral"],
        False,
    )
    assert ([stance for _, stance in divided.cited], divided.finding.needs_review) == (["supports", "refutes"], True)
    assert divided.finding.disagreement == [("document 0", "true"), ("document 1", "false")]
    assert reason_for(divided).startswith("The documents disagree")
    argued = list(composed(overruled))[1]
    assert argued.text.startswith("By itself it leans against the claim, but did not decide")
    assert [argued.holds_to(Document("", each.read)) for each in (first, second)] == [False, True]


TEXTS = [
    "The mill hired 40 people.",
    "Ann left Oslo in 1990.",
    "Is the mill open?",
    "The mill hired 90 people in 2020.",
]
chances = st.sampled_from([SUPPORTS, SILENT, (0.1, 0.2, 0.7)])


@given(
    st.sampled_from(ALL_VERDICTS),
    st.lists(st.sampled_from(TEXTS), min_size=1, unique=True),
    st.lists(chances, min_size=4),
)
def test_whatever_was_read_nothing_shown_contradicts_the_verdict_or_comes_from_elsewhere(verdict, texts, read):
    claim, lines = "The mill hired 90 people and Ann left Oslo.", [line(at, text) for at, text in enumerate(texts)]
    readings = [reading(WHOLE, read[0], *lines, of=claim), reading(PASSAGE, read[1], lines[0], of=claim)]
    readings += [
        reading(PART, read[2], lines[0], of="The mill hired 90 people."),
        reading(PART, read[3], lines[-1], of="Ann left Oslo."),
    ]
    account = account_of(claim, verdict, *readings, swaying=lines[-1] if verdict == "half-true" else None)
    assert set(re.findall(r"\d+|(?<=\w )[A-Z]\w+", reason_for(account))) <= set(
        re.findall(r"\w+", " ".join([claim, *texts]))
    )
    stances, parts = {stance for _, stance in account.cited}, {part.verdict for part in account.parts}
    assert (parts == {"true"}) == (verdict == "true")
    assert not stances & {"true": {"refutes"}, "false": {"supports"}, "unverified": stances}.get(verdict, set())
