"""From the passages that share words with a claim to the documents that are nearest in meaning."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

import numpy as np

from claimline.records import Document
from claimline.search.finder import DOCUMENTS_A_CLAIM, Embedder, Vectors
from claimline.search.passages import BREAK, Match

_BM25_WEIGHT = 0.3
_PASSAGES_A_DOCUMENT = 2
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
        return [Document(source, _excerpt(of_source)) for source, of_source in by_source.items()][:DOCUMENTS_A_CLAIM]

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


def _excerpt(matches: list[Match]) -> str:
    passages = {place: text for match in matches[:_PASSAGES_A_DOCUMENT] for place, text in match.context.items()}
    return BREAK.join(passages[place] for place in sorted(passages))
