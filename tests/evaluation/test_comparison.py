"""The margins of promotion, and drift."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.evaluation.comparison.drift import claim_shifts, score_shift
from claimline.evaluation.comparison.measures import against_champion
from claimline.evaluation.comparison.settings import PromotionSettings
from trials import answers_with


def failures(ours, theirs, **margins):
    return [
        comparison.measure
        for comparison in against_champion(ours, theirs, 1, PromotionSettings(**margins))
        if not comparison.holds
    ]


@pytest.mark.parametrize(
    ("kind", "failed"),
    [
        ("rating", "ratings, macro-F1"),
        ("correction", "claims given a supported correction"),
        ("reference", "bundled corrections, SARI"),
        ("probe", "bundled probes, share right"),
        ("confidence", "bundled probes, probability given to the right verdict"),
    ],
)
def test_a_loss_in_any_one_measure_fails(kind, failed):
    assert failures(answers_with(**{kind: range(0, 600, 10)}), answers_with())[0] == failed


def test_a_steady_loss_of_sari_fails_on_few_claims_too():
    ours = answers_with(8)
    ours.loc[ours["kind"] == "reference", "score"] = 0.9
    assert failures(ours, answers_with(8)) == ["bundled corrections, SARI"]


def test_a_gain_overall_does_not_excuse_a_loss_in_one_domain():
    ours, theirs = answers_with(verdict=range(60)), answers_with(verdict=range(300, 400))
    assert failures(ours, theirs) == ["verdicts, macro-F1, first"]


def test_the_margin_is_the_stated_one_unless_chance_explains_more():
    theirs = answers_with(probe=range(200))
    ours = answers_with(probe=range(150, 368))
    assert failures(ours, theirs) == []
    assert failures(ours, theirs, chance=0) == ["bundled probes, share right"]
    assert failures(ours, theirs, chance=0, margin=0.03) == []


def test_one_unverified_claim_costs_one_claim_and_not_a_class():
    ours = answers_with()
    ours.loc[0, "predicted"] = "unverified"
    assert next(against_champion(ours, answers_with(), 1, PromotionSettings())).ours == 0.9992


@settings(max_examples=10)
@given(st.sets(st.integers(0, 29)), st.sets(st.integers(0, 29)))
def test_a_version_that_only_mends_answers_always_holds(ours, more):
    wrong = {"verdict": ours, "probe": ours}
    worse = {kind: rows | more for kind, rows in wrong.items()}
    assert failures(answers_with(30, **wrong), answers_with(30, **worse), margin=0, chance=0) == []


def claims(count, topic="Taxes", ratings=("true", "false"), words=8):
    return pd.DataFrame(
        {"claim": "word " * (words + at % 3), "topics": [topic] if at % 4 else [], "rating": ratings[at % len(ratings)]}
        for at in range(count)
    )


@pytest.mark.parametrize(
    ("new", "drifted"),
    [
        (claims(60), []),
        (claims(60, topic="Sports"), ["topics"]),
        (claims(60, ratings=["false"]), ["ratings"]),
        (claims(60, words=30), ["length"]),
        (claims(1, ratings=["false"]), []),
    ],
)
def test_drift_names_what_moved(new, drifted):
    assert [shift.measure for shift in claim_shifts(claims(600), new) if shift.drifted] == drifted


def test_a_fall_in_the_champions_score_is_drift():
    shift = score_shift([1] * 70 + [0] * 30, [1] * 33 + [0] * 67)
    assert (shift.known, shift.new, shift.size, shift.drifted) == ("70% of 100 right", "33% of 100 right", 0.37, True)
