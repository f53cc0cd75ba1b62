"""The margins of promotion, and drift."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.corpora.support.completeness import STAND_IN
from claimline.evaluation.comparison.answers import answers
from claimline.evaluation.comparison.drift import claim_shifts, score_shift
from claimline.evaluation.comparison.floor import leads_in
from claimline.evaluation.comparison.measures import against_best, against_champion
from claimline.evaluation.comparison.settings import HoldOutSettings, PromotionSettings
from claimline.evaluation.comparison.validation_set import evenly_labelled, validation_set
from claimline.evaluation.sari import sari
from claimline.evaluation.settings import EvaluationSettings
from claimline.evaluation.verdicts import evidence_figures
from claimline.labels import ALL_VERDICTS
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
        ("evidence", "verdicts on real evidence"),
        ("rating", "ratings, macro-F1"),
        ("correction", "claims given a supported correction"),
        ("reference", "bundled corrections, SARI"),
        ("probe", "bundled probes, share right"),
        ("confidence", "bundled probes, probability given to the right verdict"),
        ("unrelated", "claims left unverified by another's evidence"),
    ],
)
def test_a_loss_in_any_one_measure_fails(kind, failed):
    assert failures(answers_with(**{kind: range(0, 600, 10)}), answers_with())[0] == failed


def test_a_loss_within_the_margin_of_each_set_fails_in_their_sum():
    ours = answers_with(60, verdict=range(0, 60, 15), evidence=range(0, 60, 15), probe=range(0, 60, 15))
    assert failures(ours, answers_with(60)) == ["all verdicts together, share right"]
    without_evidence = answers_with(60).query("kind != 'evidence'")
    frozen = against_best(ours, {1: without_evidence, 2: answers_with(60)}, PromotionSettings())
    assert [each.measure for each in frozen if not each.holds] == ["all verdicts together, share right"]


def test_each_rated_claim_is_also_tried_with_documents_that_are_not_its_own():
    claims = pd.DataFrame({"id": list("abc"), "claim": list("ABC"), "verdict": "true", "domains": [[]] * 3, "date": ""})
    none = claims[:0].assign(corpus_title="")

    def unrelated(**documents):
        return validation_set(claims, none, none, documents, HoldOutSettings()).query("kind == 'unrelated'")

    rows = unrelated(a=["a"], b=["b"], c=["c"])
    assert sorted(rows["documents"]) == [["a"], ["b"], ["c"]]
    assert (rows["documents"].str[0] != rows["id"]).all()
    assert unrelated(a=["shared", "a"], b=["shared"], c=["shared"]).empty
    scores = [answers(Saying(verdict=said, probabilities={}), rows, None)["score"] for said in ("unverified", "false")]
    assert [list(each) for each in scores] == [[1, 1, 1], [0, 0, 0]]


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


class Saying:
    name = "a version"

    def __init__(self, **answers):
        self.answers = answers

    def answer(self, claims, documents, fields, dates):
        self.dates = dates
        return [{field: self.answers[field] for field in fields} for _ in claims]


def rows_of(kind, *golds):
    claim = "Fares rose by 9% in May."
    return pd.DataFrame({"kind": kind, "claim": claim, "documents": [["Text."]] * len(golds), "gold": golds})


def test_unverified_counts_as_its_likeliest_rival_on_rated_claims_and_as_itself_where_a_label_allows_it():
    model = Saying(verdict="unverified", probabilities={"true": 0.1, "half-true": 0.1, "false": 0.2, "unverified": 0.6})
    assert list(answers(model, rows_of("verdict", "false", "true"), None)["score"]) == [1, 0]
    labelled = rows_of("evidence", "unproven", "partly-unproven", "refuted").assign(date=["2020-08-25", "", None])
    assert list(answers(model, labelled, None)["score"]) == [1, 1, 0]
    assert model.dates == ["2020-08-25", None, None]


def test_a_missing_correction_scores_as_the_unedited_claim():
    rows = rows_of("reference", "Fares rose by 4% in May.")
    (score,) = answers(Saying(correction=None), rows, None)["score"]
    assert score == sari(rows["claim"][0], rows["claim"][0], rows["gold"][0]) / 100 > 0


@pytest.mark.parametrize(
    "labels", [("supported", "misleading", "refuted", "unproven"), ("supported", "partly-unproven", "unsupported")]
)
def test_verdicts_on_real_evidence_get_the_reports_figure(labels):
    dice = np.random.default_rng(0)
    gold, said = dice.choice(labels, 80), dice.choice(ALL_VERDICTS, 80)
    rows = pd.DataFrame({"id": map(str, range(80)), "gold": gold, "predicted": said})
    table = rows.assign(corpus="c", source_rating=gold, verdict=said, system="claimline", needs_review=False)
    reported = evidence_figures(table.assign(cites_support=np.nan), EvaluationSettings(resamples=100))
    rows = rows.assign(kind="evidence", domains=[["c"]] * 80, score=0.0)
    figures = [each.ours for each in against_champion(rows, rows, 1, PromotionSettings())]
    assert figures[:2] == [reported["c"]["systems"]["claimline"]["score"]["value"]] * 2


def test_each_corpus_gives_its_labels_in_turn():
    labels = ["refuted"] * 90 + ["supported"] * 9 + ["misleading"]
    both = pd.DataFrame(
        {"id": f"{name}{at}", "corpus": name, "source_rating": labels[at]} for name in "ab" for at in range(100)
    )
    assert evenly_labelled(both, 9).value_counts(["corpus", "source_rating"]).sort_index().tolist() == [1, 4, 4] * 2


def test_a_lead_is_the_mean_gain_over_the_real_corpora_and_the_verdicts_own_parts_are_no_controls():
    def scored(claims, gain):
        return {
            "claims": claims,
            "systems": {name: {"our_gain": {"value": gain}} for name in ("tfidf", "reader-alone")},
        }

    metrics = {"evidence": {"a": scored(300, 0.1), "b": scored(100, -0.1)}, "detector": {"liar_plus": scored(30, -1)}}
    (lead,) = leads_in(metrics | {"corpus_titles": {"a": "A", "b": "B", "liar_plus": STAND_IN}})
    assert (lead.control, lead.claims, lead.gain, lead.holds) == ("tfidf", 400, 0.05, True)


@pytest.mark.parametrize(
    ("evidence", "rated", "counted"),
    [(100, 1, {"majority"}), (100, 24, {"majority"}), (100, 25, {"majority", "shuffled-claims"}), (9, 1, {"majority"})],
)
def test_a_lead_with_too_few_claims_is_left_out_unless_none_has_more(evidence, rated, counted):
    gain = {"our_gain": {"value": 0.1}}
    metrics = {
        "evidence": {"a": {"claims": evidence, "systems": {"majority": gain}}},
        "detector": {"b": {"claims": rated, "systems": {"majority": gain, "shuffled-claims": gain}}},
        "corpus_titles": {"a": "A", "b": "B"},
    }
    assert {lead.control for lead in leads_in(metrics)} == counted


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
