"""Topics, domains, and what each domain's models may learn from."""

import pandas as pd
import pytest

from claimline.corpora.support.domains import folder_of, in_view
from claimline.corpora.support.topic_classifier import TopicClassifier
from claimline.errors import ClaimlineError
from claimline.system.digests import folder_digest
from programs import set_params

CLAIMS = ("ingest_liar", "ingest_claims", "ingest_new", "assign_splits", "group_topics")
MODELS = ("train_retriever", "retrieve", "argue", "train_checker")


def topics():
    return pd.read_parquet("data/topics/claims.parquet").set_index("id")


def test_a_claim_takes_xclaimchecks_topics_or_its_own_tags_or_the_classifiers(ingested, run_stages):
    claims = topics()
    assert list(claims.loc[["pomt-90007", "liar-90097", "pomt-90053"], "topics_from"]) == [
        "xclaimcheck",
        "source",
        "classifier",
    ]
    assert (claims.loc[claims["topics_from"] == "xclaimcheck", "domains"].map(len) == 2).sum() == 6
    assert [in_view(claims, domain)["pomt-90053"] for domain in ("all", claims.loc["pomt-90053", "domains"][0])] == [
        True,
        False,
    ]

    for path in (ingested / "data/sample/multifc").glob("*.tsv"):
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        path.write_text("".join("\t".join([*row[:8], "['health-care', 'Ferries']", *row[9:]]) + "\n" for row in rows))
    run_stages(*CLAIMS[1:])
    tagged = topics()
    assert (tagged.loc["pomt-90053", "topics_from"], list(tagged.loc["pomt-90053", "topics"])) == (
        "source",
        ["Health Care"],
    )
    assert list(tagged.loc["pomt-90007", "topics"]) == list(claims.loc["pomt-90007", "topics"])


def test_the_classifier_goes_by_the_claims_words():
    classifier = TopicClassifier(["Taxes rose.", "Taxes fell.", "Troops left."], [["Taxes"], ["Taxes"], ["Military"]])
    assert classifier.topics_of(["Troops came.", "Taxes doubled."]) == [["Military"], ["Taxes"]]


def test_a_domains_models_owe_nothing_to_other_domains_claims(ingested, run_stages):
    domains = {"Money/..": ["economy", "Taxes", "State Budget", "Health Care"], "Votes": ["Elections", "Jobs"]}
    set_params(ingested, group_topics={"domains": domains}, argue={"arguer": "extractive", "stances": 0})
    run_stages("group_topics", *MODELS)

    def digests(domain):
        return [folder_digest(ingested / "models" / part / folder_of(domain)) for part in ("retriever", "checker")]

    before = {domain: digests(domain) for domain in ("Money/..", "all")}
    for name in ("claims", "reviews"):
        table = pd.read_parquet(path := f"data/topics/{name}.parquet")
        others = table["domains"].map(list).map(["Votes"].__eq__)
        table.assign(claim=table["claim"].mask(others, "Surely " + table["claim"])).to_parquet(path)
    run_stages(*MODELS)
    assert digests("Money/..") == before["Money/.."]
    assert not set(digests("all")) & set(before["all"])

    documents = pd.read_parquet("data/claims/documents.parquet")
    documents.assign(text=documents["text"] + " We rate it Half True.").to_parquet("data/claims/documents.parquet")
    with pytest.raises(ClaimlineError, match=r"the checker's evidence failed\. Expected: no document quotes"):
        run_stages("retrieve")
