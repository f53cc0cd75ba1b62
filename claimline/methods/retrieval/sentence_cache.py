from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from claimline.inference.models.encoder import Encoder, Vectors
from claimline.text.sentences import split_sentences


class SentenceCache:
    """What retrievers of the same documents share: a text is split once, and embedded once by each encoder."""

    def __init__(self) -> None:
        self._sentences: dict[str, list[str]] = {}
        self._vectors: dict[Encoder, dict[str, Vectors]] = defaultdict(dict)

    def sentences(self, text: str) -> list[str]:
        if text not in self._sentences:
            self._sentences[text] = split_sentences(text)
        return self._sentences[text]

    def vectors(self, encoder: Encoder, texts: Sequence[str]) -> Vectors:
        known = self._vectors[encoder]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, encoder.embed(new), strict=True))
        return np.array([known[text] for text in texts]) if texts else encoder.embed([])
