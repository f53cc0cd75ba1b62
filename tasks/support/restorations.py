import pandas as pd

from claimline.inference.models.infiller import Masked
from claimline.methods.editing.training import Restoration


def restorations(pairs: pd.DataFrame, split: str, header: str = "header") -> list[Restoration]:
    """From the table of `tag_roles`, less the sentences in which nothing could be masked."""
    rows = pairs.loc[pairs["split"] == split, [header, "kept", "fillings"]].itertuples(index=False)
    return [(Masked(text, tuple(kept)), list(fillings)) for text, kept, fillings in rows if len(fillings)]
