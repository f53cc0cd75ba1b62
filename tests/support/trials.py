"""A model's answers on a trial set, with chosen rows wrong."""

import pandas as pd

from claimline.evaluation.comparison.measures import MEASURES
from claimline.labels import VERDICTS


def answers_with(count=600, **wrong):
    """The first half of the rows is in one domain, and the second in another."""
    return pd.DataFrame(
        {
            "id": f"{kind}-{at}",
            "kind": kind,
            "gold": VERDICTS[at % 3],
            "domains": ["first" if at < count // 2 else "second"],
            "predicted": VERDICTS[(at + (at in wrong.get(kind, ()))) % 3],
            "score": float(at not in wrong.get(kind, ())),
        }
        for kind in MEASURES
        for at in range(count)
    )
