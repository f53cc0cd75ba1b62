"""Whether a corpus's evidence is attached to the right claims."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

# Sound stretches of the real corpora score 0.77 or more, and shifted ones 0.30 or less.
MIN_ALIGNMENT = 0.5

_NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
_WINDOW = 40


def alignment(claims: Sequence[str], evidence: Sequence[str]) -> NDArray[np.float64]:
    """For each row of a file, the share of the rows around it whose evidence fits them better than their neighbours'.

    One row says little, since a justification may share no word with its claim. A window shows where a shift begins.
    Comparing with neighbours, and not with a fixed cosine, holds in files that are sorted by topic too.
    """
    count = len(claims)
    if not count:
        return np.zeros(0)
    counts = HashingVectorizer(stop_words="english", alternate_sign=False, norm=None).transform([*claims, *evidence])
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)

    def cosine(offset: int) -> NDArray[np.float64]:
        others = vectors[count + (np.arange(count) + offset) % count]
        return np.asarray(vectors[:count].multiply(others).sum(axis=1)).ravel()

    rivals = np.max([np.zeros(count), *(cosine(offset) for offset in _NEIGHBOURS if offset % count)], axis=0)
    fits = pd.Series(cosine(0) > rivals, dtype=float)
    return fits.rolling(_WINDOW, center=True, min_periods=1).mean().to_numpy()
