"""Dense retrieval: from a claim's documents to the sentences that every later model reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from claimline.evidence.settings import RetrievalSettings
from claimline.inference.encoder import Encoder, Vectors, normalised
from claimline.progress import progress_bar
from claimline.records import Case, Document, Sentence, in_reading_order, most_similar, passages
from claimline.text.sentences import split_sentences

_FILE = "projection.npz"
_CLAIMS_AT_ONCE = 200


@dataclass(frozen=True)
class Retriever:
    """A frozen encoder under one learned projection, which claims and sentences share."""

    encoder: Encoder
    projection: Vectors
    threshold: float

    @classmethod
    def load(cls, folder: Path, encoder: Encoder) -> "Retriever":
        with np.load(folder / _FILE) as saved:
            return cls(encoder, saved["projection"], float(saved["threshold"]))

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, projection=self.projection, threshold=self.threshold)

    def retrieve(
        self,
        claims: Sequence[str],
        documents: Sequence[Sequence[Document]],
        settings: RetrievalSettings,
        label: str = "",
    ) -> list[Case]:
        cases = []
        with progress_bar(
            f"retrieving {label} ({len(claims):,})", len(claims), show=self.encoder.runtime.shows_progress
        ) as bar:
            for start in range(0, len(claims), _CLAIMS_AT_ONCE):
                part = slice(start, start + _CLAIMS_AT_ONCE)
                for claim, sentences in zip(claims[part], self._score(claims[part], documents[part]), strict=True):
                    cases.append(select(claim, sentences, self.threshold, settings))
                    bar.update()
        return cases

    def _score(self, claims: Sequence[str], documents: Sequence[Sequence[Document]]) -> list[list[Sentence]]:
        places = [
            (row, number, position, document.source, text)
            for row, own in enumerate(documents)
            for number, document in enumerate(own)
            for position, text in enumerate(split_sentences(document.text))
        ]
        vectors = normalised(self.encoder.embed([*claims, *(place[-1] for place in places)]) @ self.projection)
        scored: list[list[Sentence]] = [[] for _ in claims]
        for (row, number, position, source, text), vector in zip(places, vectors[len(claims) :], strict=True):
            scored[row].append(Sentence(number, position, source, text, float(vector @ vectors[row])))
        return scored


def select(claim: str, sentences: list[Sentence], threshold: float, settings: RetrievalSettings) -> Case:
    """A document bears on the claim if its best sentence reaches the threshold.

    Its other sentences need not: the fact that makes a half-truth ("Most of them are temporary") seldom resembles the
    claim.
    """
    ranked = [most_similar(_distinct(passage), settings.sentences) for passage in passages(sentences)]
    ranked.sort(key=lambda passage: -passage[0].similarity)
    bearing = [passage for passage in ranked if passage[0].similarity >= threshold][: settings.documents]
    kept = in_reading_order(sentence for passage in bearing or ranked[:1] for sentence in passage)
    return Case(claim, kept, bears=bool(bearing))


def _distinct(sentences: list[Sentence]) -> list[Sentence]:
    first: dict[str, Sentence] = {}
    for sentence in sentences:
        first.setdefault(sentence.text, sentence)
    return list(first.values())
