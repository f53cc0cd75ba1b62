"""Each corpus keeps its published split. These marks keep what a model is scored on out of its training."""

from collections import defaultdict

import pandas as pd

from claimline.corpora.support.claims import INCOMING_CORPUS, Dropped, article_key
from claimline.records import SPLITS
from claimline.system.digests import fraction
from claimline.text.identity import claim_key


def split_of(key: str) -> str:
    """Of a claim that no corpus holds: eight tenths train, and a tenth each validate and test."""
    place = fraction(f"split {key}")
    return "train" if place < 0.8 else "validation" if place < 0.9 else "test"


def learning_split(group: str) -> str:
    """For a corpus whose only held-out file is kept for testing. The claims of one group stay together."""
    return "validation" if fraction(f"validate {group}") < 0.1 else "train"


def join_new(known: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A repeat of a known claim takes its split: the latest one, if corpora differ."""
    latest = known["split"].map(SPLITS.index).groupby(known["claim"].map(claim_key)).max().map(SPLITS.__getitem__)
    splits = new["claim"].map(claim_key).map(latest).fillna(new["split"])
    return pd.concat([known, new.assign(split=splits, listed=False)], ignore_index=True)


def join_listing(
    claims: pd.DataFrame, listing: pd.DataFrame, *, keep_unlisted: bool
) -> tuple[pd.DataFrame, list[Dropped]]:
    """Give listed claims XClaimCheck's split and topics. Of two claims of one article, the first stays."""
    entries = listing.set_index("article")
    articles = claims["url"].map(article_key)
    listed = articles.isin(entries.index)
    unwanted = ~listed & (not keep_unlisted)
    repeated = articles.duplicated() & (articles != "") & ~unwanted
    dropped = [Dropped(claim_id, "claim", "not listed in XClaimCheck") for claim_id in claims.loc[unwanted, "id"]]
    dropped += [Dropped(claim_id, "claim", "repeats an earlier article") for claim_id in claims.loc[repeated, "id"]]
    joined = claims.assign(
        listed=listed,
        split=articles.map(entries["split"]).where(listed, claims["split"]),
        subjects=articles.map(entries["topics"]).where(listed, claims["subjects"]),
    )
    return joined[~(unwanted | repeated)], dropped


def mark_shared(claims: pd.DataFrame) -> pd.DataFrame:
    """Add `key`, the claim's identity across corpora, and what follows from it.

    shared_with   every other `corpus/split` in which the claim stands
    fit_own       its corpus's models may learn from it: no later split of that corpus repeats it
    fit_shared    a part that serves every corpus may learn from it: no later split of any corpus repeats it
    unseen        no other corpus trains or validates on it, so that corpus's models may be scored on it

    All corpora but LIAR-PLUS count as one here, since they share one checker.
    """
    claims = claims.assign(key=claims["claim"].map(claim_key))
    stage = claims["split"].map(SPLITS.index)
    is_liar = claims["corpus"] == "liar_plus"
    places = claims["corpus"] + "/" + claims["split"]
    pairs, places_of = list(zip(claims["key"].tolist(), places.tolist(), strict=True)), defaultdict(set)
    for key, place in pairs:
        places_of[key].add(place)
    # An incoming claim never stands in an earlier split than one that it repeats, so it makes none seen.
    learned = (claims["split"] != "test") & (claims["corpus"] != INCOMING_CORPUS)
    return claims.assign(
        shared_with=[sorted(places_of[key] - {here}) for key, here in pairs],
        fit_own=stage == stage.groupby([claims["key"], is_liar]).transform("max"),
        fit_shared=stage == stage.groupby(claims["key"]).transform("max"),
        unseen=~(
            (is_liar & claims["key"].isin(claims.loc[learned & ~is_liar, "key"]))
            | (~is_liar & claims["key"].isin(claims.loc[learned & is_liar, "key"]))
        ),
    )
