"""How many of the sentences that people chose a ranking puts first, beside BM25."""

from collections.abc import Collection, Sequence

import bm25s
import numpy as np
from numpy.typing import NDArray

CUTS = (3, 5, 10)


def bm25_scores(claims: Sequence[str], sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
    """Of each claim's own sentences. A word's rarity is taken over every claim's sentences."""
    options = {"stopwords": "en", "return_ids": False, "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize([text for of_claim in sentences for text in of_claim], **options), show_progress=False)
    ends = np.cumsum([len(of_claim) for of_claim in sentences])
    return [
        index.get_scores(words)[end - len(of_claim) : end] if words else np.zeros(len(of_claim), dtype=np.float32)
        for words, of_claim, end in zip(bm25s.tokenize(list(claims), **options), sentences, ends, strict=True)
    ]


def recall(scores: NDArray[np.floating], chosen: Collection[int], cut: int) -> float:
    """Sentences that tie share the places left, so that no ranking gains from the order of the text."""
    above, equal = ((compare(scores, scores[list(chosen), None])).sum(axis=1) for compare in (np.greater, np.equal))
    return float(np.clip((cut - above) / equal, 0, 1).mean())
