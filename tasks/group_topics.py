"""Give each claim its topics and domains, and say which models it serves."""

from importlib.metadata import version

import numpy as np
import pandas as pd

from claimline.corpora.support.claims import INCOMING_CORPUS, Dropped
from claimline.corpora.support.settings import TopicSettings
from claimline.corpora.support.topic_classifier import TopicClassifier
from claimline.corpora.support.topics import domains_of, require_known_topics, topics_of, vocabulary
from claimline.records import SPLITS
from claimline.system.fingerprints import fingerprint
from claimline.tasks.support import gates
from claimline.tasks.support.part_cache import PartCache
from claimline.tasks.support.stage import Stage

_ORIGINS = ("xclaimcheck", "source", "classifier")


def run(stage: Stage) -> None:
    domains = stage.settings(TopicSettings).domains
    claims = stage.read("data/splits/claims.parquet")
    # A claim without one of the six ratings serves the judge alone, which knows no topics.
    claims = claims[claims["rating"].notna()].reset_index(drop=True)
    require_known_topics({subject for subjects in claims["subjects"] for subject in subjects}, domains)
    known = vocabulary(domains)
    claims["topics"] = [topics_of(subjects, known) for subjects in claims["subjects"]]
    is_liar, is_new = claims["corpus"] == "liar_plus", claims["corpus"] == INCOMING_CORPUS
    tagged = claims["topics"].where(is_new, claims["subjects"]).map(len) > 0
    claims["topics_from"] = np.select([claims["listed"], tagged], _ORIGINS[:2], _ORIGINS[2])
    guessed = claims["topics_from"] == "classifier"
    _classify(stage, claims, guessed)
    claims["domains"] = [domains_of(topics, domains) for topics in claims["topics"]]

    articles = stage.read("data/claims/reviews.parquet")
    stand_in = not (claims["trains_checker"] & claims["id"].isin(articles["id"])).any()
    claims["for_checker"] = (claims["trains_checker"] | (stand_in & is_liar)) & claims["domains"].map(bool)
    claims["for_detector"] = is_liar | _serves_detector(claims)
    used = claims["for_checker"] | claims["for_detector"]
    stage.write("data/topics/claims.parquet", claims[used], gates.unique("id"), gates.among("topics_from", _ORIGINS))
    stage.write_dropped(
        "data/topics", [Dropped(claim_id, "claim", "in no domain") for claim_id in claims.loc[~used, "id"]]
    )

    usable = claims[claims["for_checker"] & claims["fit_own"] & ~guessed]
    for split in SPLITS:
        meaning = f"every domain under group_topics.domains has {split} claims"
        rows = usable[usable["split"] == split].explode("domains")
        stage.gate(f"the checker's {split} claims", rows, gates.covers("domains", domains, meaning))

    texts = stage.read("data/liar/documents.parquet") if stand_in else articles
    learnable = usable[usable["fit_shared"] & (usable["split"] != "test")]
    reviews = learnable[["id", "key", "claim", "split", "topics", "domains"]].merge(texts[["id", "text"]], on="id")
    stage.write("data/topics/reviews.parquet", reviews, gates.unique("id"), gates.filled("text"))


def _serves_detector(claims: pd.DataFrame) -> pd.Series:
    """It is scored on any corpus's test claims, and learns from none that a later split of any corpus repeats."""
    learnable = claims["trains_detector"] & claims["fit_shared"] & (claims["unseen"] | (claims["split"] == "train"))
    return learnable | (claims["unseen"] & (claims["split"] == "test"))


def _classify(stage: Stage, claims: pd.DataFrame, untagged: pd.Series) -> None:
    """It does not learn from incoming claims, which would move older claims between domains."""
    tagged = claims[claims["topics"].map(bool) & claims["fit_shared"] & (claims["corpus"] != INCOMING_CORPUS)]
    training, validation = (tagged[tagged["split"] == split] for split in ("train", "validation"))
    for name, rows in {"training": training, "validation": validation}.items():
        stage.gate(f"the tagged {name} claims", rows, gates.rows_at_least(1, f"some {name} claim has a known topic"))
    taught = list(training["claim"]), list(training["topics"])
    kept = PartCache(fingerprint(TopicClassifier.__module__), version("scikit-learn"))
    classifier = kept.value(lambda: TopicClassifier(*taught), taught)
    guesses = iter(classifier.topics_of(list(claims.loc[untagged, "claim"])))
    claims["topics"] = [
        next(guesses) if is_untagged else topics for topics, is_untagged in zip(claims["topics"], untagged, strict=True)
    ]
    pairs = zip(classifier.topics_of(list(validation["claim"])), validation["topics"], strict=True)
    hits = validation[["id"]].assign(right=[guess[0] in topics for guess, topics in pairs])
    stage.write("data/topics/classifier.parquet", hits, gates.unique("id"))
