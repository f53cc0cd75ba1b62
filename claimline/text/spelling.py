"""One spelling for texts that differ only in letter case, spacing or typography."""

import re
import unicodedata

QUOTES = {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "``": '"', "''": '"'}
TOKEN_SPACE = re.compile(r" (?=[.,;:!?%)]|'s\b|n't\b)|(?<=[($]) ")
# LIAR-PLUS writes 2.5 as "2. 5".
SPLIT_DECIMAL = re.compile(r"(?<![\d,.])(\d{1,3}\.) (?=\d{1,2} ?(?:%|percent|[mb]illion|trillion|times))")

_MARKS = QUOTES | {"-lrb-": "(", "-rrb-": ")"}
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
_RESPACINGS = (
    (TOKEN_SPACE, ""),
    (re.compile(r"(?<=\b[a-z]\.) (?=[a-z]\.)"), ""),
    (SPLIT_DECIMAL, r"\1"),
    (re.compile(r"(?<=[a-z]{2}[.,;!?])(?=[a-z])"), " "),
)


def plain_spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    text = " ".join(_MARK.sub(lambda mark: _MARKS[mark[0]], text).split())
    for pattern, replacement in _RESPACINGS:
        text = pattern.sub(replacement, text)
    return text
