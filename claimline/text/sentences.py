"""Split evidence into sentences, word for word.

General splitters stumble on this evidence: LIAR-PLUS writes `U. S. `, `46. 5` and `."No doubt`, and a search snippet
joins fragments with ellipses.
"""

import re
from collections.abc import Iterator

MAX_WORDS = 80

_GAP = re.compile(r"\n[^\S\n]*\n|\.{3,}|…")
_END = re.compile(r"""[.!?]["'”\u2019)\]]{0,3} |(?<=[a-z]{2})[.!?]["”]?(?=[A-Z][a-z])""")
_ABBREVIATION = re.compile(
    r"""(?:^|[ .("'“-])(?:[a-z]|mrs?|ms|dr|prof|sens?|reps?|gov|gen|lt|col|sgt|rev|st|mt|ft|jr|sr|inc|corp|co|dept|vs"""
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|calif|fla|ariz|wis|va|ga|pa)$",
    re.IGNORECASE,
)
_NUMBER_BEFORE = re.compile(r"(?:(?<![\d,])\d{1,3}|\bno)$", re.IGNORECASE)


def split_sentences(text: str) -> list[str]:
    sentences = []
    for block in _GAP.split(text):
        for sentence in _split_block(" ".join(block.split())):
            words = sentence.split()
            # Text with no full stops is cut into pieces, so that a model reads all of it.
            sentences += [" ".join(words[start : start + MAX_WORDS]) for start in range(0, len(words), MAX_WORDS)]
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def _split_block(block: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(block):
        before, after = block[max(0, end.start() - 12) : end.start()], block[end.end() : end.end() + 1]
        inside_sentence = _ABBREVIATION.search(before) or (after.isdigit() and _NUMBER_BEFORE.search(before))
        if not (end.group().startswith(".") and inside_sentence):
            yield block[start : end.end()]
            start = end.end()
    yield block[start:]
