"""Who and where: the names in a claim, and whether a text is about someone or somewhere else."""

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimline.methods.reading.words import share_in, stems, wordy

IsName = Callable[[str], bool]
"""Whether a word is usually written with a capital."""

_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|[^\W_]+|[^\w\s]")
_TITLES = (
    "mr mrs ms dr sir prof professor president senator sen rep governor gov mayor councillor minister prime judge "
    "chief former general secretary says i"
)
_NO_NAMES = {*_TITLES.split(), *(name.lower() for name in (*calendar.month_name, *calendar.day_name))}
# A country's own documents often leave its name out, and English has several names for these two.
_HOMES = {
    "us": re.compile(r"\bU\.? ?S\.?A?\b|(?i:\bunited states|\bamerica)"),
    "uk": re.compile(r"\bU\.? ?K\b|(?i:\bunited kingdom|\bbrit(?:ain|ish|on)|\bengland)"),
}
# Where the first letters of a country and of its people differ.
_PEOPLES = [
    pair.split("/")
    for pair in (
        "France/French", "Spain/Spanish", "Wales/Welsh", "Netherlands/Dutch/Holland", "Ireland/Irish", "Denmark/Danish",
        "Poland/Polish", "Switzerland/Swiss", "Finland/Finnish", "Philippines/Filipino", "Europe/EU",
    )
]  # fmt: skip
_PRONOUN = re.compile(r"\b(?:he|she|it|they|his|her|its|their|him|them|this|that|these|those)\b", re.IGNORECASE)
_ONE_OF_A_KIND = re.compile(
    r"\b(?:most|first|only|best|worst|\w{3,}est|won|wins?|winner|is the|was the)\b", re.IGNORECASE
)
_LETTERS = 4
_SAME_STATEMENT = 0.5


class Name(NamedTuple):
    words: tuple[str, ...]
    before: str
    after: str
    leads: bool


def names_in(text: str, is_name: IsName) -> Iterator[Name]:
    tokens = _TOKEN.findall(text)
    words = [token for token in tokens if token[0].isalpha()]
    is_headline = len(words) > 3 and sum(word[0].isupper() for word in words) > 0.75 * len(words)

    def is_part(at: int) -> bool:
        token = tokens[at]
        if (
            not token[0].isupper()
            or token.lower() in _NO_NAMES
            or (token.lower() in ENGLISH_STOP_WORDS and token != "US")
        ):
            return False
        opens = at == 0 or tokens[at - 1] in ".!?:\"“'"
        return token.isupper() or not (opens or is_headline) or is_name(token)

    start = None
    for at in range(len(tokens) + 1):
        if at < len(tokens) and is_part(at):
            start = at if start is None else start
        elif start is not None:
            leads = all(word.lower() in ("the", '"', ".", *_NO_NAMES) for word in tokens[:start])
            before = tokens[start - 1].lower() if start else ""
            yield Name(tuple(tokens[start:at]), before, "".join(tokens[at : at + 1]).lower(), leads)
            start = None


def points_back(sentence: str) -> bool:
    """Whether it opens with a word that stands for something before it."""
    return bool(_PRONOUN.search(" ".join(sentence.split()[:5])))


@dataclass(frozen=True)
class Subject:
    claim: str
    is_name: IsName

    @classmethod
    def of(cls, claim: str, documents: Sequence[str], is_name: IsName) -> "Subject":
        """A first word such as "Shell" is a name if a document gives it a capital in the middle of a sentence."""
        first = "".join(_TOKEN.findall(claim)[:1])
        shown = any(re.search(rf"[a-z,] {re.escape(first)}\b(?! [A-Z])", text) for text in documents if first in text)
        return cls(claim, lambda word: (shown and word == first) or is_name(word))

    @cached_property
    def names(self) -> list[Name]:
        return list(names_in(self.claim, self.is_name))

    def share_named(self, text: str) -> float:
        """Of the claim's names, and 1 if it has none."""
        return sum(self._is_in(name, text) for name in self.names) / len(self.names) if self.names else 1.0

    def missing_from(self, text: str) -> list[str]:
        """Each name as the claim writes it."""
        return [" ".join(name.words) for name in self.names if not self._is_in(name, text)]

    def is_absent_from(self, document: str) -> bool:
        if not self.names or any(self._is_in(name, document) for name in self.names):
            return False
        at_home = all(_home_of(name) for name in self.names)
        return not at_home or any(pattern.search(document) for pattern in _HOMES.values())

    def is_replaced_in(self, sentence: str) -> bool:
        """Whether it says much the same as the claim, with another name in the place of the claim's.

        Where only one can be the largest or the winner, such a sentence does bear on the claim.
        """
        if self.share_named(sentence) or points_back(sentence) or _ONE_OF_A_KIND.search(self.claim):
            return False
        statement = stems(self.claim) - stems(" ".join(word for name in self.names for word in name.words))
        if share_in(wordy(statement), sentence) < _SAME_STATEMENT:
            return False
        first = self.names[0]
        return any(
            (first.leads and other.leads)
            or (first.after == other.after and bool(stems(first.after)))
            or (not first.leads and first.before == other.before and first.before in ("in", "of", "at", "for"))
            for other in names_in(sentence, self.is_name)
        )

    def _is_in(self, name: Name, text: str) -> bool:
        if home := _home_of(name):
            return bool(_HOMES[home].search(text))
        telling = [word for word in name.words if self.is_name(word)] or name.words
        telling = [*telling, *(other for forms in _PEOPLES if set(forms) & set(name.words) for other in forms)]
        # By its first letters, so that "Canadian" is found for "Canada".
        spellings = [rf"\b{re.escape(word[:_LETTERS])}|(?i:\b{re.escape(word)})" for word in telling if len(word) > 1]
        if len(name.words) > 1:
            spellings.append(rf"\b{re.escape(''.join(word[0] for word in name.words))}\b")
        elif name.words[0].isupper() and name.words[0].isalpha():
            spellings.append(r"\b" + r"[a-z]+ (?:[a-z]+ ){0,2}".join(name.words[0]))
        return bool(spellings and re.search("|".join(spellings), text)) and not self._only_a_namesake(name, text)

    def _only_a_namesake(self, name: Name, text: str) -> bool:
        if len(name.words) != 2 or name.words[0].lower() in text.lower():
            return False
        first, last = name.words
        others = re.findall(rf"\b([A-Z][a-z]+) {re.escape(last)}\b", text)
        rivals = [word for word in others if word.lower() not in _NO_NAMES and self.is_name(word)]
        return bool(rivals) and all(word[0] != first[0] for word in rivals)


def _home_of(name: Name) -> str | None:
    spelt = " ".join(name.words)
    return next((home for home, pattern in _HOMES.items() if len(name.words) < 3 and pattern.match(spelt)), None)
