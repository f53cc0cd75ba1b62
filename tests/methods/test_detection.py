import random
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimline.evaluation.bootstrap import Bootstrap
from claimline.evaluation.settings import EvaluationSettings
from claimline.evaluation.trust import calibration_error, probe_figures
from claimline.inference.runtime import Runtime
from claimline.labels import UNVERIFIED, VERDICTS
from claimline.methods.detection.calibration import blended, fit_blend, fit_relevance
from claimline.methods.detection.detector import Rated, TrainingSet
from claimline.methods.detection.inputs import pair_of
from claimline.methods.detection.kinds import load_detector, new_detector
from claimline.methods.detection.lessons import lesson_pairs, with_another_number
from claimline.methods.detection.lexical import Lexical
from claimline.methods.detection.probes import behaviour_probes
from claimline.methods.detection.settings import DetectorSettings, ShorteningSettings
from claimline.methods.detection.shortening import Judged, shorten, surest, words_in
from claimline.methods.detection.signals import Signals
from claimline.methods.detection.swapping import partners
from claimline.records import Case, Sentence, Stance
from claimline.text.spelling import plain_spelling


def case_of(claim, *texts):
    return Case(claim, [Sentence(0, at, "source", text, 1 - at / 10) for at, text in enumerate(texts)], True)


def test_the_papers_rule_keeps_the_surest_sided_and_the_surest_neutral_sentence(nli):
    judged = [
        Judged("a", Stance.SUPPORTS, 0.7),
        Judged("b", Stance.NEUTRAL, 0.99),
        Judged("c", Stance.REFUTES, 0.8),
        Judged("d", Stance.NEUTRAL, 0.5),
    ]
    assert (surest(judged), surest(judged[:1]), surest([])) == (["c", "b"], ["a"], [])
    case = case_of("The bridge is open.", "The bridge is made of steel.", "The bridge is closed.")
    (short,) = shorten([case], nli, ShorteningSettings(rule="paper"))
    assert short.sentences == case.sentences[::-1]


def test_the_context_rule_keeps_the_nearest_sentence_its_sequel_and_a_refutation(nli):
    texts = {
        "Bakers rise early in most towns.": 0.1,
        "The bridge has four lanes and a cycle path.": 0.9,
        "They are narrow.": 0.0,
        "The bridge is made of steel from the mill.": 0.8,
        "The bridge was costly for the county to build.": 0.7,
        "The bridge is closed.": 0.6,
    }
    long = Case("The bridge is open.", [Sentence(0, at, "s", *item) for at, item in enumerate(texts.items())], True)
    short = case_of("It is open.", "It is made of steel.")
    shortened, same = shorten([long, short], nli, ShorteningSettings(words=26))
    assert [each.position for each in shortened.sentences] == [1, 2, 3, 5]
    assert (words_in(shortened.sentences), same) == (25, short)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("The U. S. spent 46. 5 percent more.No doubt", "the u.s. spent 46.5 percent more. no doubt"),
        ("Orvane -LRB- 1871 -RRB- is n't  Tom 's , he said .", "orvane (1871) isn't tom's, he said."),
        ("It rose in 2010. 5 percent left.", "it rose in 2010. 5 percent left."),
    ],
)
def test_damaged_spacing_is_mended(written, plain):
    assert plain_spelling(written) == plain


texts = st.lists(st.sampled_from(["Fares", "rose.", "by", "4,000", "four thousand", "U.S.", "(a)", "5%"]), min_size=1)


@given(texts, st.lists(texts, min_size=1, max_size=4), st.randoms())
def test_case_spacing_and_order_leave_no_trace_in_what_the_detector_reads(claim, documents, dice):
    def case(spell, order):
        return Case(
            spell(claim), [Sentence(at, 0, "s", spell(documents[number]), 0.5) for at, number in enumerate(order)], True
        )

    order = list(range(len(documents)))
    altered = case(lambda words: " \n\t\u00a0".join(words).upper(), dice.sample(order, len(order)))
    assert pair_of(altered) == pair_of(case(" ".join, order))


def test_the_detector_reads_the_evidences_number_as_it_stands():
    evidence, claim = pair_of(case_of("It made more than four thousand jobs.", "It made 4,200 jobs."))
    assert (evidence, claim) == ("it made 4,200 jobs.", "it made more than four thousand jobs.")


def test_a_changed_number_never_still_bears_the_claim_out():
    found = {with_another_number("More than 4,000 came.", "So 4,200 came.", random.Random(seed)) for seed in range(40)}
    assert found == {None, *(f"So {number} came." for number in ("210", "840", "1,500", "2,100"))}


def test_copies_of_one_sentence_do_not_crowd_out_a_refutation(nli):
    texts = [*["The mill hired forty people last year."] * 12, "The mill hired nobody."]
    case = Case(
        "The mill hired people.", [Sentence(at, 0, "s", text, 1 - at / 99) for at, text in enumerate(texts)], True
    )
    (short,) = shorten([case], nli, ShorteningSettings(words=20))
    assert [each.text for each in short.sentences] == texts[-2:]


def test_the_lessons_teach_every_verdict_and_hold_no_behaviour_test():
    def words(text):
        return frozenset(re.findall(r"\w+", text.lower())) - ENGLISH_STOP_WORDS

    taught, probes = lesson_pairs(None, 0), behaviour_probes()
    assert {each.verdict for each in taught} == {*VERDICTS, UNVERIFIED}
    assert (len({each.claim for each in probes}), len(probes)) == (80, 240)
    lessons, tests = ({words(each.claim) for each in items} for items in (taught, probes))
    assert max(len(first & second) / len(first | second) for first in lessons for second in tests) < 0.3


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xy"))))
def test_a_partner_is_another_claim_of_the_same_group(rows):
    found = partners([key for key, _ in rows], [group for _, group in rows])
    assert all(rows[row][0] != rows[other][0] and rows[row][1] == rows[other][1] for row, other in found.items())
    assert set(found) == {at for at, (key, group) in enumerate(rows) if any(k != key and g == group for k, g in rows)}


def test_calibration_undoes_overconfidence_and_ignores_a_useless_model():
    dice = np.random.default_rng(0)
    truth = log_softmax(dice.normal(size=(4000, 3)), axis=1)
    gold = (truth + dice.gumbel(size=truth.shape)).argmax(axis=1)
    signals = Signals(3 * truth, dice.normal(size=truth.shape), truth)
    assert np.exp(blended(signals, fit_blend(signals, gold))) == pytest.approx(np.exp(truth), abs=0.06)


def test_the_test_of_relevance_refuses_no_more_own_evidence_than_allowed():
    dice = np.random.default_rng(0)
    matched, others = dice.normal(1, size=(500, 2)), dice.normal(-1, size=(500, 2))
    weights, threshold = fit_relevance(matched, others, 20)
    assert ((matched @ weights < threshold).sum(), (others @ weights < threshold).mean() > 0.8) == (20, True)


def test_calibration_error_weighs_each_bins_gap_by_its_claims():
    rows = pd.DataFrame({"id": list("abcd"), "gold": "true", "predicted": ["true", "false", "true", "true"]})
    rows = rows.assign(probability_true=[0.95, 0.05, 0.55, 0.55], probability_false=[0.05, 0.95, 0.45, 0.45])
    assert calibration_error(Bootstrap(rows["id"], EvaluationSettings()), rows)[0] == pytest.approx(0.45)


def test_an_unverified_probe_is_right_only_where_the_claim_is_not_supported():
    rows = pd.DataFrame({"id": list("abcd"), "probe": "fever_symmetric", "expected": ["true", *["not true"] * 3]})
    found = probe_figures(rows.assign(verdict=[UNVERIFIED, UNVERIFIED, "half-true", "true"]), EvaluationSettings())
    assert (found["fever_symmetric"]["right"]["value"], found["fever_symmetric"]["unverified"]) == (0.5, 2)


def test_the_lexical_model_scores_only_words_that_it_has_seen(tmp_path):
    pairs = [("a debunked hoax", "x"), ("records confirm", "x")] * 2
    Lexical.fit(pairs, [(0, 0, 1), (1, 0, 0)] * 2).save(tmp_path)
    scores = Lexical.load(tmp_path).scores([("hoax", "y"), ("confirm", "y"), ("zebra", "y")])
    assert (list(scores[:2].argmax(axis=1)), scores[2].any()) == ([2, 0], False)


def test_a_detector_overfits_three_claims_and_keeps_them_when_reloaded(pretrained, tmp_path):
    claims = Rated(
        [case_of(f"{subject} rose.", "It was in the news.") for subject in ("Taxes", "Bread", "The river")], VERDICTS
    )
    settings = DetectorSettings(epochs=25, learning_rate=1e-3, frozen_layers=3, lessons=0)
    data = TrainingSet(claims, claims, [], claims, [])
    new_detector("blended", tmp_path, Runtime()).train(data, pretrained("encoder"), settings)
    assert tuple(each.verdict for each in load_detector(tmp_path, Runtime()).detect(claims.cases)) == VERDICTS
