"""From the passages that share words with a claim to the documents that are nearest in meaning."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

import numpy as np

from claimline.records import Document
from claimline.search.excerpts import excerpts
from claimline.search.finder import DOCUMENTS_A_CLAIM, Embedder, Vectors
from claimline.search.passages import Match

_BM25_WEIGHT = 0.3
_PASSAGES_A_DOCUMENT = 2
_LEAST_SHARE_OF_BEST = 0.2
_VECTORS_KEPT = 5_000


class Ranker:
    def __init__(self, encoder: Embedder) -> None:
        self._encoder = encoder
        self._recent: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = Lock()

    def documents(self, claim: str, matches: Sequence[Match]) -> list[Document]:
        """Best first. A long document is cut down to its best passages and their neighbours."""
        if not matches:
            return []
        vectors = self._embed([claim, *(match.text for match in matches)])
        bm25 = np.array([match.bm25 for match in matches])
        scores = vectors[1:] @ vectors[0] + _BM25_WEIGHT * bm25 / bm25.max()
        by_source: dict[str, list[Match]] = {}
        for place in np.argsort(-scores, kind="stable"):
            by_source.setdefault(matches[place].source, []).append(matches[place])
        best = list(by_source.values())[:DOCUMENTS_A_CLAIM]
        return [document for of_source in best for document in excerpts(_worth_reading(of_source))]

    def _embed(self, texts: list[str]) -> Vectors:
        with self._lock:
            new = [text for text in texts if text not in self._recent]
            # Copies, since a row would keep its whole batch in memory.
            self._recent.update(zip(new, map(np.copy, self._encoder.embed(new)), strict=True))
            for text in texts:
                self._recent.move_to_end(text)
            vectors = np.stack([self._recent[text] for text in texts])
            while len(self._recent) > _VECTORS_KEPT:
                self._recent.popitem(last=False)
        return vectors


def _worth_reading(matches: list[Match]) -> list[Match]:
    """Of one document's, best first. One that shares only a common word with the claim adds nothing."""
    return [each for each in matches[:_PASSAGES_A_DOCUMENT] if each.bm25 >= _LEAST_SHARE_OF_BEST * matches[0].bm25]
