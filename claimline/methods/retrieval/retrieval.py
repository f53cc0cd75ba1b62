"""Dense retrieval: from a claim's documents to the sentences that every later model reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from claimline.inference.models.encoder import Encoder, Vectors, normalised
from claimline.inference.models.tower import Tower
from claimline.methods.retrieval.sentence_cache import SentenceCache
from claimline.methods.retrieval.settings import RetrievalSettings
from claimline.records import Case, Document, Sentence, in_reading_order, most_similar, passages

TOWERS = ("claims", "sentences")

_FILE = "projection.npz"
_CLAIMS_AT_ONCE = 200


@dataclass(frozen=True)
class Retriever:
    """A dual encoder: two tuned towers, or one frozen encoder under a learned projection."""

    claims: Encoder
    sentences: Encoder
    projection: Vectors
    threshold: float

    @classmethod
    def load(cls, folder: Path, encoder: Encoder) -> "Retriever":
        claims, sentences = (
            Tower(folder / name, encoder.runtime) if (folder / name).is_dir() else encoder for name in TOWERS
        )
        with np.load(folder / _FILE) as saved:
            return cls(claims, sentences, saved["projection"], float(saved["threshold"]))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / _FILE, projection=self.projection, threshold=self.threshold)

    def similarities(
        self, claims: Sequence[str], sentences: Sequence[Sequence[str]], sentence_cache: SentenceCache | None = None
    ) -> list[Vectors]:
        """Of each claim to each of its sentences."""
        embed = (sentence_cache or SentenceCache()).vectors
        queries = normalised(embed(self.claims, claims) @ self.projection)
        found = normalised(
            embed(self.sentences, [text for of_claim in sentences for text in of_claim]) @ self.projection
        )
        parts = np.split(found, np.cumsum([len(of_claim) for of_claim in sentences])[:-1])
        return [part @ query for part, query in zip(parts, queries, strict=False)]

    def retrieve(
        self,
        claims: Sequence[str],
        documents: Sequence[Sequence[Document]],
        settings: RetrievalSettings,
        sentence_cache: SentenceCache | None = None,
    ) -> list[Case]:
        cases = []
        for start in range(0, len(claims), _CLAIMS_AT_ONCE):
            part = slice(start, start + _CLAIMS_AT_ONCE)
            scored = self._score(claims[part], documents[part], sentence_cache or SentenceCache())
            for claim, sentences in zip(claims[part], scored, strict=True):
                cases.append(select(claim, sentences, self.threshold, settings))
        return cases

    def _score(
        self, claims: Sequence[str], documents: Sequence[Sequence[Document]], sentence_cache: SentenceCache
    ) -> list[list[Sentence]]:
        places = [
            [
                (number, position, document.source, text)
                for number, document in enumerate(of_claim)
                for position, text in enumerate(sentence_cache.sentences(document.text))
            ]
            for of_claim in documents
        ]
        found = self.similarities(claims, [[place[-1] for place in of_claim] for of_claim in places], sentence_cache)
        return [
            [Sentence(*place, value) for place, value in zip(of_claim, values.tolist(), strict=True)]
            for of_claim, values in zip(places, found, strict=True)
        ]


def select(claim: str, sentences: list[Sentence], threshold: float, settings: RetrievalSettings) -> Case:
    """A document bears on the claim if its best sentence reaches the threshold.

    Its other sentences need not: the fact that makes a half-truth ("Most of them are temporary") seldom resembles the
    claim.
    """
    ranked = [_best(_distinct(passage), settings.sentences) for passage in passages(sentences)]
    ranked.sort(key=lambda passage: -passage[0].similarity)
    bearing = [passage for passage in ranked if passage[0].similarity >= threshold][: settings.documents]
    kept = in_reading_order(sentence for passage in bearing or ranked[:1] for sentence in passage)
    return Case(claim, kept, bears=bool(bearing))


def _best(passage: list[Sentence], count: int) -> list[Sentence]:
    """The most similar first. The sentence after that one is always among them."""
    best = most_similar(passage, count)
    following = [each for each in passage if each.position == best[0].position + 1 and each not in best]
    return [*best[:-1], *following] if following and count > 1 else best


def _distinct(sentences: list[Sentence]) -> list[Sentence]:
    first: dict[str, Sentence] = {}
    for sentence in sentences:
        first.setdefault(sentence.text, sentence)
    return list(first.values())
