import re
import unicodedata

from bm25s.stopwords import STOPWORDS_EN_PLUS

_WORD = re.compile(r"[^\W_]+")
_COMMON = frozenset(STOPWORDS_EN_PLUS)


def keywords(claim: str) -> list[str]:
    """Each once, as first written. They hold only letters and digits, so none of a search engine's punctuation."""
    first: dict[str, str] = {}
    for word in _WORD.findall(unicodedata.normalize("NFC", claim)):
        first.setdefault(word.lower(), word)
    return [word for lowered, word in first.items() if lowered not in _COMMON]
