import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from claimline.evaluation.bootstrap import Bootstrap, figure
from claimline.evaluation.controls import with_shuffled_claims
from claimline.evaluation.settings import EvaluationSettings
from claimline.records import Case

labels = st.sampled_from("abc")


@given(st.lists(st.tuples(labels, labels), min_size=1, max_size=25))
def test_macro_f1_is_scikit_learns_on_the_claims_and_on_a_resample(pairs):
    rows = pd.DataFrame(pairs, columns=["gold", "predicted"]).assign(id=[f"{n:02}" for n in range(len(pairs))])
    bootstrap = Bootstrap(rows["id"], EvaluationSettings(resamples=100))
    scores = bootstrap.macro_f1(rows)
    for at, table in enumerate([rows, rows.loc[rows.index.repeat(bootstrap.counts[1].astype(int))]]):
        assert scores[at] == pytest.approx(f1_score(table["gold"], table["predicted"], average="macro"))


def test_the_interval_of_a_share_is_the_binomial_one():
    rows = pd.DataFrame({"id": list(map(str, range(400)))})
    found = figure(Bootstrap(rows["id"], EvaluationSettings()).mean(rows, [0, 1] * 200))
    assert found == pytest.approx({"value": 0.5, "low": 0.451, "high": 0.549}, abs=0.006)


def test_no_rows_give_no_figure():
    assert figure(Bootstrap(["a"], EvaluationSettings()).mean(pd.DataFrame({"id": []}), [])) is None


@given(st.integers(2, 20))
def test_shuffling_gives_every_row_another_rows_claim(count):
    ids = list(map(str, range(count)))
    cases = with_shuffled_claims(pd.DataFrame({"id": ids, "claim": ids, "case": [Case(n, [n], True) for n in ids]}))
    assert sorted(case.claim for case in cases) == sorted(ids)
    assert all(case.sentences == [claim_id] != [case.claim] for claim_id, case in zip(ids, cases, strict=True))
