"""The earlier fact-checks that are nearest to a claim, in meaning and in rare words."""

import math
from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

from claimline.errors import InputError
from claimline.search.earlier.differences import differ
from claimline.search.earlier.index import Index
from claimline.search.earlier.sources import FactCheck, FactChecks
from claimline.search.earlier.wording import searched_text, terms, without_markup
from claimline.search.finder import Embedder, Warn

NEAREST = 5

_WORDS_WEIGHT = 0.4
_MARGIN, _BACKGROUND_WEIGHT, _LEAST_BACKGROUND = 0.215, 0.7, 0.25
_BAR_FOR_FEW_TERMS, _FEW_TERMS, _LESS_A_TERM = 0.66, 6, 0.08
# In a small archive every word is rare, or none is. It is weighed as a part of a larger one.
_UNSEEN_TEXTS = 100


class Match(NamedTuple):
    check: FactCheck
    same: bool


class Archive:
    def __init__(self, sources: Sequence[FactChecks], encoder: Embedder, warn: Warn) -> None:
        """Brings each source's index up to date, and raises InputError for one that cannot be read."""
        self._encoder, self._warn, self._lock = encoder, warn, Lock()
        self._indexes = [Index(source, encoder) for source in sources]
        self._told: dict[Index, str] = {}
        for index in self._indexes:
            index.refresh()

    def nearest(self, claim: str) -> list[Match]:
        """Best first. The same claim comes before one that only has more of its words."""
        text = without_markup(claim)
        with self._lock:
            scored = self._scored(text)
        bar = _bar([score for _, score in scored], len(terms(text)))
        matches = [Match(check, score >= bar and not differ(text, check.claim)) for check, score in scored]
        return sorted(matches, key=lambda match: not match.same)[:NEAREST]

    def _scored(self, text: str) -> list[tuple[FactCheck, float]]:
        self._follow_changes()
        if not (count := sum(map(len, self._indexes))):
            return []

        @cache
        def rarity(term: str) -> float:
            holding = sum(index.frequencies.get(term, 0) for index in self._indexes)
            return math.log((count + _UNSEEN_TEXTS) / (holding + 1))

        def weight(some: frozenset[str]) -> float:
            return math.fsum(rarity(term) ** 2 for term in some)

        def score(check: FactCheck, cosine: float) -> float:
            theirs = terms(searched_text(check))
            overlap = weight(ours & theirs) / (math.sqrt(weight(ours) * weight(theirs)) or 1)
            return (1 - _WORDS_WEIGHT) * cosine + _WORDS_WEIGHT * overlap

        ours, (vector,) = terms(text), self._encoder.embed([text])
        found = dict(each for index in self._indexes for each in index.candidates(vector, ours))
        return sorted(((check, score(check, cosine)) for check, cosine in found.items()), key=lambda each: -each[1])

    def _follow_changes(self) -> None:
        """A file that is being written must not stop a server, or a long check."""
        for index in self._indexes:
            try:
                index.refresh()
                self._told.pop(index, None)
            except InputError as error:
                if self._told.get(index) != str(error):
                    self._warn(f"{error} Until then, its fact-checks are those that were last read.")
                self._told[index] = str(error)


def _bar(scores: Sequence[float], term_count: int) -> float:
    """The score that the same claim reaches. It stands out from the others on its topic.

    A post says much beside its claim, but two short sentences score high for their subject alone.
    """
    others = scores[2:NEAREST]
    background = max(_LEAST_BACKGROUND, sum(others) / max(1, len(others)))
    for_its_length = _BAR_FOR_FEW_TERMS - _LESS_A_TERM * (term_count - _FEW_TERMS)
    return min(_BAR_FOR_FEW_TERMS, max(for_its_length, _MARGIN + _BACKGROUND_WEIGHT * background))
