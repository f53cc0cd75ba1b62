"""The words by which a claim and a sentence are matched."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

NEGATION = re.compile(r"\b(?:not?|never|none|nor|without)\b|n't", re.IGNORECASE)

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ies|ed|es|e|s|y)$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LETTERS = 6
# scikit-learn's list holds some words that carry a claim's meaning.
_MEANINGFUL = {"bill", "fire", "system", "interest", "first", "third", "top", "full", "found", "amount", "half"}
_EMPTY = (ENGLISH_STOP_WORDS - _MEANINGFUL) | {"did", "does", "says", "said"}


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> frozenset[str]:
    """Of its content words. A number stays whole."""
    words = (word for word in _WORD.findall(text.casefold()) if word not in _EMPTY)
    return frozenset(word.replace(",", "") if word[0].isdigit() else _ENDING.sub("", word)[:_LETTERS] for word in words)


def wordy(found: frozenset[str]) -> frozenset[str]:
    return frozenset(stem for stem in found if not stem[0].isdigit())


def weight(found: frozenset[str]) -> float:
    """A figure points to one sentence, and a year to half of a report."""
    return sum(0.5 if _YEAR.fullmatch(stem) else 2 if stem[0].isdigit() and len(stem) > 1 else 1 for stem in found)


def share_in(wanted: frozenset[str], text: str) -> float:
    return weight(wanted & stems(text)) / max(1, weight(wanted))
