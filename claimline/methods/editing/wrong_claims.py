"""A claim that is to be corrected, with the evidence that a correction may draw on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from claimline.inference.models.reader import WORD_OR_NUMBER, Reader
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.passages import Passage, rank
from claimline.methods.reading.readings import Dossier
from claimline.methods.reading.words import stems
from claimline.text.spelling import tidied

_EXCERPT_WORDS = 80
_LINES = 3


@dataclass(frozen=True)
class WrongClaim:
    claim: str
    """In plain spelling, and in the usual letter case."""
    lines: tuple[str, ...]
    """The few sentences that bear on it most, the weightiest first."""
    excerpt: str
    """What the editor reads."""
    evidence: str
    """All that the reader read."""
    unfound: tuple[str, ...]
    """The stems of the claim that no document has."""
    names: tuple[str, ...] = ()
    """The words that open its lines and are usually written with a capital."""
    note: str = ""
    catches: tuple[str, ...] = ()
    """The sentences that may hold a fact which it leaves out."""
    doubts: tuple[float, ...] = ()
    """For each of its `words`, the marker's probability that the evidence does not show it."""

    @classmethod
    def of(cls, typed: str, dossier: Dossier, reader: Reader, deciding: Sequence[Candidate] = ()) -> "WrongClaim":
        lines = list(dict.fromkeys([*deciding, *sorted(dossier.evidence.shown.lines, key=rank)]))
        fitting = [each for at, each in enumerate(lines) if sum(e.words for e in lines[: at + 1]) <= _EXCERPT_WORDS]
        texts = tuple(each.read for each in lines if not each.read.endswith("?"))[:_LINES]
        excerpt = Passage.of(fitting or lines[:1]).text
        names = tuple(word for text in texts for word in re.findall(r"\w+", text)[:1] if reader.is_name(word))
        claim, unfound = reader.in_usual_case(tidied(typed)), tuple(sorted(dossier.unfound))
        doubts = _doubts(claim, dossier)
        return cls(claim, texts, excerpt, dossier.evidence.text, unfound, names, dossier.sums.note, texts, doubts)

    @cached_property
    def words(self) -> list[re.Match[str]]:
        return list(WORD_OR_NUMBER.finditer(self.claim))

    def doubts_within(self, start: int, end: int) -> list[float]:
        return [doubt for word, doubt in zip(self.words, self.doubts, strict=False) if start <= word.start() < end]

    @cached_property
    def known(self) -> frozenset[str]:
        return stems(self.evidence)

    @cached_property
    def unshown(self) -> frozenset[str]:
        """The stems of the claim that the reader did not meet."""
        return stems(self.claim) - self.known


def _doubts(claim: str, dossier: Dossier) -> tuple[float, ...]:
    """The claim that was read may differ from this one: it has "last year" spelt out."""
    words = WORD_OR_NUMBER.findall(claim)
    doubts, matcher = (
        [0.0] * len(words),
        SequenceMatcher(None, words, [word for word, _ in dossier.doubts], autojunk=False),
    )
    for ours, theirs, length in matcher.get_matching_blocks():
        doubts[ours : ours + length] = [doubt for _, doubt in dossier.doubts[theirs : theirs + length]]
    return tuple(doubts)
