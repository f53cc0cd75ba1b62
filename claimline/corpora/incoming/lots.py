"""A model that is slow to tune takes incoming claims a whole lot at a time, so that most weeks leave it as it is."""

import pandas as pd

from claimline.corpora.incoming.ledger import REVIEWS
from claimline.corpora.support.claims import INCOMING_CORPUS


def in_whole_lots(claims: pd.DataFrame, size: int) -> pd.DataFrame:
    """Without the last incoming claims. Reviews make lots of their own, since their file grows before later files."""
    incoming = claims["corpus"] == INCOMING_CORPUS
    of_kind = incoming.groupby(claims["file"] == REVIEWS.name)
    return claims[~incoming | (of_kind.cumsum() <= of_kind.transform("sum") // size * size)]
