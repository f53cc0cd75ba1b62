import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora.support.settings import TopicSettings
from claimline.corpora.support.splits import mark_shared
from claimline.corpora.support.topics import domains_of, topics_of, vocabulary
from claimline.records import SPLITS
from claimline.system.digests import subsample

rows = st.tuples(
    st.sampled_from(["liar_plus", "multifc", "watclaimcheck"]),
    st.sampled_from(SPLITS),
    st.sampled_from(["Taxes rose.", "Says taxes rose", "Jobs fell.", "Crime is up.", "Fares doubled."]),
)


@given(st.lists(rows, min_size=1, max_size=14))
def test_nothing_that_a_part_may_learn_from_is_a_claim_that_it_is_scored_on(given_rows):
    claims = mark_shared(pd.DataFrame(given_rows, columns=["corpus", "split", "claim"]))
    test, liar = claims["split"] == "test", claims["corpus"] == "liar_plus"

    def keys(chosen):
        return set(claims.loc[chosen, "key"])

    assert not keys(claims["fit_shared"] & ~test) & keys(test)
    for of_corpus in (liar, ~liar):
        assert not keys(of_corpus & claims["fit_own"] & ~test) & keys(of_corpus & test)
        assert not keys(of_corpus & ~test) & keys(~of_corpus & test & claims["unseen"])


def test_only_a_repeated_claim_is_kept_from_training():
    table = [("liar_plus", "train", "A."), ("multifc", "test", "Says a"), ("liar_plus", "train", "B.")]
    claims = mark_shared(pd.DataFrame(table, columns=["corpus", "split", "claim"]))
    assert claims[["shared_with", "fit_own", "fit_shared", "unseen"]].to_numpy().tolist() == [
        [["multifc/test"], True, False, True],
        [["liar_plus/train"], True, True, False],
        [[], True, True, True],
    ]


@given(st.sets(st.text(max_size=4), max_size=30), st.integers(1, 10))
def test_a_subsample_ignores_order_and_grows_without_losing_a_row(ids, size):
    chosen = subsample(sorted(ids), size)
    assert len(chosen) == min(size, len(ids))
    assert chosen == subsample(sorted(ids, reverse=True), size + 5)[:size]


def test_liars_subjects_become_topics_and_domains():
    domains = TopicSettings().domains
    topics = topics_of(["gays-and-lesbians", "health-care", "pundits"], vocabulary(domains))
    assert topics == ["Health Care", "LGBTQ"]
    assert domains_of(topics, domains) == ["Public Policy and Finance", "Legal and Regulatory Affairs"]
    assert (len(domains), sum(map(len, domains.values()))) == (5, 26)
