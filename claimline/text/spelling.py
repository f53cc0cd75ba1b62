"""One spelling for texts that differ only in letter case, spacing or typography."""

import re
import unicodedata
from functools import lru_cache

_QUOTES = {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "``": '"', "''": '"'}
_TOKEN_SPACE = re.compile(r" (?=[.,;:!?%)]|'s\b|n't\b)|(?<=[($]) ")
# LIAR-PLUS writes 2.5 as "2. 5".
_SPLIT_DECIMAL = re.compile(r"(?<![\d,.])(\d{1,3}\.) (?=\d{1,2} ?(?:%|percent|[mb]illion|trillion|times))")

_FOLDED_MARKS = _QUOTES | {"-lrb-": "(", "-rrb-": ")"}
_MARKS = _QUOTES | {"\u2013": "-", "—": "-", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_FOLDED_MARK, _MARK = (re.compile("|".join(map(re.escape, marks))) for marks in (_FOLDED_MARKS, _MARKS))
_STRAY_SPACE = re.compile(rf"{_TOKEN_SPACE.pattern}|(?<=\b[A-Z]\.) (?=[A-Z]\.)")
_RESPACINGS = (
    (_TOKEN_SPACE, ""),
    (re.compile(r"(?<=\b[a-z]\.) (?=[a-z]\.)"), ""),
    (_SPLIT_DECIMAL, r"\1"),
    (re.compile(r"(?<=[a-z]{2}[.,;!?])(?=[a-z])"), " "),
)


@lru_cache(maxsize=1 << 10)
def tidied(text: str) -> str:
    """Without the spacing of tokenised text, and with plain quotes and dashes."""
    text = " ".join(_MARK.sub(lambda mark: _MARKS[mark[0]], text).split())
    return _SPLIT_DECIMAL.sub(r"\1", _STRAY_SPACE.sub("", text))


def plain_spelling(text: str) -> str:
    """In lower case too."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = " ".join(_FOLDED_MARK.sub(lambda mark: _FOLDED_MARKS[mark[0]], text).split())
    for pattern, replacement in _RESPACINGS:
        text = pattern.sub(replacement, text)
    return text
