import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.corpora import watclaimcheck
from claimline.corpora.multifc import read_multifc
from claimline.corpora.politihop import read_politihop
from claimline.corpora.support.leaks import ReviewWording
from claimline.documents.page_dumps import prose_of
from claimline.errors import InputError
from claimline.text.sentences import split_sentences
from layouts import dumped, ingested_both_ways, whole, write_as_watclaimcheck
from programs import replace_in

words = st.lists(st.sampled_from(["the", "mill", "Orvane", "hired", "4,000", "well-paid", "people,"]), min_size=3)
sentences = st.lists(words.map(lambda drawn: f"Then {' '.join(drawn)} left."), min_size=1, max_size=5)


@given(st.lists(sentences, min_size=1, max_size=4), st.integers(62, 100), st.booleans())
def test_a_dumped_page_gives_back_its_sentences_and_nothing_else(paragraphs, width, blanks):
    text = "\n\n".join(map(" ".join, paragraphs))
    assert split_sentences(prose_of(dumped(text, width=width, blanks=blanks))) == split_sentences(text)


def test_link_numbers_and_bullets_leave_the_sentence():
    assert prose_of(["  * The [12]county's audit found nine errors."]) == "The county's audit found nine errors."


def test_multifc_in_this_layout_gives_the_same_claims_ratings_and_splits(workspace, run_stages, tmp_path):
    claims = read_multifc(workspace / "data/sample/multifc", {}, 10).claims
    write_as_watclaimcheck(claims, tmp_path / "release")
    direct, rewritten = ingested_both_ways(workspace, tmp_path / "release", run_stages)
    assert (len(direct), direct) == (36, rewritten)
    texts = pd.read_parquet("data/claims/documents.parquet")["text"]
    snippets = [each.text.split("\n\n")[-1] for claim in claims for each in claim.documents]
    assert [snippet in text for snippet, text in zip(snippets, texts, strict=True)] == [True] * len(texts)
    assert not texts.str.contains(r"cookies|rights|Home\b|https").any()
    assert list(pd.read_parquet("data/claims/dropped.parquet")["reason"]) == ["rated by another site than PolitiFact"]


def test_articles_are_read_a_part_at_a_time(sample, tmp_path, monkeypatch):
    claims = read_multifc(sample / "multifc", {}, 10).claims
    write_as_watclaimcheck(claims, tmp_path / "release")
    (tmp_path / "release" / "articles" / f"{claims[-1].id[5:]}_0.json").write_text("[")
    monkeypatch.setattr(watclaimcheck, "CLAIMS_AT_ONCE", 12)
    parts = watclaimcheck.read_watclaimcheck(tmp_path / "release", {}, 10)
    assert {len(next(parts).claims) for _ in range(3)} <= {9, 10}
    with pytest.raises(InputError, match="not valid JSON"):
        next(parts)


def test_a_ruling_in_a_heading_drops_the_page_and_blank_files_are_counted(sample):
    articles, prose = sample / "watclaimcheck" / "articles", "The audit found nine errors in the ledger."
    (articles / "90002_1.json").write_text(json.dumps([prose, "", "Our ruling", "", "False"]))
    (articles / "90006_1.json").write_text(json.dumps(["Fact Check", "", prose]))
    for name in ("90006_2.json", "90008.json"):
        (articles / name).write_text(" \n")
    corpus = whole(sample / "watclaimcheck")
    assert {
        ("wat-90002", "quotes a fact-checker or a rating"),
        ("wat-90006", "the article is missing or empty"),
        ("wat-90008", "the article is missing or empty"),
    } <= {(each.id, each.reason) for each in corpus.dropped}
    assert [claim.id for claim in corpus.claims if prose in [each.text for each in claim.documents]] == ["wat-90006"]


def test_a_source_that_the_review_quotes_is_not_taken_for_the_review():
    claim, quoted = "The mill hired forty people in the spring of last year.", "We took on nine " + "new hands and " * 5
    wording = (
        "Our own count of the payroll records shows that far fewer people were hired than the mayor told the council."
    )
    review = ReviewWording(f'{claim} The owner wrote: "{quoted}" {wording}', claim)
    assert (review.share_of(f"{claim} {quoted}") < 0.5, review.share_of(wording)) == (True, 1)
    assert review.share_of(f"{'Some long preamble of other words. ' * 50}{claim} {wording}") > 0.5


def test_politihops_chosen_sentences_may_share_an_entry(sample):
    first = read_politihop(sample / "politihop")[0]
    assert (first.id, first.chosen) == ("hop-90200", {4, 5})
    replace_in(sample / "politihop" / "politihop_valid.tsv", '"[""A reader', '"""A reader')
    with pytest.raises(InputError, match="row 2: ruling must be a JSON list"):
        read_politihop(sample / "politihop")
