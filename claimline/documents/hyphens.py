"""A hyphen at a line's end: the typesetter's, as in reno-vation, or the writer's, as in re-signed."""

import re
from collections.abc import Container, Iterable
from functools import cache, cached_property

from spellchecker import SpellChecker

_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]{1,40}-[^\W\d_]{1,40}))")
_BROKEN = re.compile(r"([^\W_]{1,40})[-\u2010]\Z")
# Without its hyphen, each of these is another word.
_TWO_MEANINGS = re.compile(
    r"re-(?:sign|cover|creat(?:e|ed|es|ing|ion)|form|leas(?:e|ed|es|ing)|serv(?:e|ed|es|ing)|sent|sort|count|press"
    r"|solv(?:e|ed|es|ing)|stor(?:e|ed|es|ing)|treat|pair|mark|lay|laid|collect|dress|bound|strain|fus(?:e|ed|ing)"
    r"|prov(?:e|ed|ing)|pos(?:e|ed|ing)|petition|tir(?:e|ed|ing)|sid(?:e|ed|ing)|fund|claim)(?:s|ed|ing)?"
    r"|co-op(?:s|ed)?|un-ioni[sz]ed|pre-dat(?:e|ed|ion)"
)
_PREFIXES = ("anti", "co", "ex", "non", "semi", "multi")


class Hyphenation:
    """Decides by how the document spells the word elsewhere, and then by an English dictionary."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._text = "\n".join(lines)

    def joined(self, line: str, following: str) -> str:
        """The line as it stands before the next in running text: with a space, with its hyphen, or with neither."""
        if line.endswith("\xad"):
            return line[:-1]
        broken, rest = _BROKEN.search(line[-41:]), _WORD.match(following)
        if not broken or (rest and rest[0] in ("and", "or", "to") and not self._is_word(broken[1] + rest[0])):
            return f"{line} "
        return line if not rest or self._keeps_hyphen(broken[1], rest[0]) else line[:-1]

    def _keeps_hyphen(self, start: str, rest: str) -> bool:
        if not start.isalpha() or (rest[0].isupper() != start.isupper() and len(start) > 1):
            return True
        start, rest = start.lower(), rest.lower()
        compound = f"{start}-{rest}"
        if compound in self._compounds or _TWO_MEANINGS.fullmatch(compound) or len(start) == 1:
            return True
        if self._is_word(start + rest):
            return False
        return start in _PREFIXES or (start in _english() and rest in _english())

    def _is_word(self, word: str) -> bool:
        return word.lower() in self._words or word.lower() in _english()

    @cached_property
    def _words(self) -> set[str]:
        return {word[0] for word in _WORD.finditer(self._text.lower())}

    @cached_property
    def _compounds(self) -> set[str]:
        return set(_COMPOUND.findall(self._text.lower()))


@cache
def _english() -> Container[str]:
    return SpellChecker(language="en").word_frequency.dictionary
