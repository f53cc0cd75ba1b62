"""Telling a file with scrambled ratings from a sound one."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from claimline.evaluation.comparison import screening
from claimline.evaluation.comparison.screening import agreement, screened
from claimline.labels import VERDICTS


def answered(dice, count, skill):
    """The version knows this share of the claims, and guesses at the rest."""
    gold, guesses = dice.choice(VERDICTS, (2, count), p=[0.3, 0.15, 0.55])
    return pd.DataFrame({"gold": gold, "said": np.where(dice.random(count) < skill, gold, guesses)})


def share_bad(count, skill, on_probes=0.9):
    dice = np.random.default_rng(0)
    probes = answered(dice, 240, on_probes)
    return np.mean([screened("a.csv", answered(dice, count, skill), probes, 0.5).is_bad for _ in range(200)])


def test_a_scrambled_file_of_a_hundred_claims_is_nearly_always_caught():
    assert share_bad(100, 0) > 0.93


@pytest.mark.parametrize(("count", "skill"), [(30, 0.5), (100, 0.5), (300, 0.3), (20, 0)])
def test_a_sound_file_is_not_blamed_for_being_small_or_hard(count, skill):
    assert share_bad(count, skill) <= 0.02


def test_a_version_that_fails_the_behaviour_tests_blames_no_file():
    assert share_bad(300, 0, on_probes=0) == 0


def test_swapped_ratings_are_bad_and_a_file_of_one_rating_or_of_unverified_claims_is_not():
    probes = answered(np.random.default_rng(0), 100, 0.9)
    swapped = probes.assign(gold=probes["gold"].replace({"true": "false", "false": "true"}))
    files = (swapped, probes.assign(gold="false"), probes.assign(said="unverified"))
    assert [screened("a.csv", rows, probes, 0.5).is_bad for rows in files] == [True, False, False]


def test_agreement_has_the_mean_the_spread_and_the_top_of_all_permutations(monkeypatch):
    monkeypatch.setattr(screening, "_FEWEST", 2)
    said = ["true", "true", "half-true", "false", "false", "false"]
    found = [
        agreement(said, gold) for gold in permutations(["true", "half-true", "half-true", "false", "true", "true"])
    ]
    values = [each.value for each in found]
    assert (np.mean(values), np.std(values), max(values)) == pytest.approx((0, found[0].error, 1), abs=1e-3)
