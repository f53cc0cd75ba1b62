import pandas as pd

from claimline.corpora.support.claims import Dropped
from claimline.corpora.support.settings import SplitSettings
from claimline.corpora.support.splits import join_listing, join_new, mark_shared
from claimline.records import SPLITS
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    claims = stage.read("data/liar/claims.parquet").assign(listed=False)
    others, keep = stage.read("data/claims/claims.parquet"), stage.settings(SplitSettings).keep_unlisted
    whole = gates.covers("split", SPLITS, "there are training, validation and test claims")
    stage.gate("LIAR-PLUS", claims, whole)
    dropped: list[Dropped] = []
    if not (to_list := others[others["needs_listing"]]).empty:
        joined, dropped = join_listing(to_list, stage.read("data/claims/listing.parquet"), keep_unlisted=keep)
        stage.gate("the claims that XClaimCheck lists", joined[joined["listed"]], whole)
        claims = pd.concat([claims, joined], ignore_index=True)
    if not (published := others[~others["needs_listing"]]).empty:
        claims = pd.concat([claims, published.assign(listed=False)], ignore_index=True)
    if not (new := stage.read("data/new/claims.parquet")).empty:
        claims = join_new(claims, new)
    stage.write("data/splits/claims.parquet", mark_shared(claims), gates.unique("id"), gates.filled("key"))
    stage.write_dropped("data/splits", dropped)
