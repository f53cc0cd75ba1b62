"""What a correction changes, word by word."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

_WORD = re.compile(r"\s*(?:\d+(?:[.,]\d+)*|[^\W\d]+|\S)")
_MARKS = {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "``": '"', "''": '"', "\u2013": "-", "—": "-"}
_MARKS |= {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
_STRAY_SPACE = re.compile(r" (?=[.,;:!?%)]|'s\b|n't\b)|(?<=[($]) |(?<=\b[A-Z]\.) (?=[A-Z]\.)")
# LIAR-PLUS writes 2.5 as "2. 5".
_SPLIT_DECIMAL = re.compile(r"(?<![\d,.])(\d{1,3}\.) (?=\d{1,2} ?(?:%|percent|[mb]illion|trillion|times))")


def tidied(text: str) -> str:
    """Without the spacing of tokenised text, and with plain quotes and dashes."""
    text = " ".join(_MARK.sub(lambda mark: _MARKS[mark[0]], text).split())
    return _SPLIT_DECIMAL.sub(r"\1", _STRAY_SPACE.sub("", text))


def unaccented(text: str) -> str:
    """T5 cannot write most accents."""
    return "".join(each for each in unicodedata.normalize("NFKD", tidied(text)) if not unicodedata.combining(each))


def words(text: str) -> list[str]:
    """In a spelling for comparison, and without punctuation."""
    return [key for word in _WORD.findall(tidied(text)) if (key := _key(word))[:1].isalnum()]


def changes(claim: str, edited: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words that each change takes out, and those that it puts in."""
    before, after = words(claim), words(edited)
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind != "equal":
            yield before[start:end], after[first:last]


def applied(claim: str, rewritten: str, evidence: str) -> str:
    """The claim with the words that `rewritten` changes. The rest stay as typed, and new ones regain accents."""
    spelling = {unaccented(word): word.strip() for word in _WORD.findall(tidied(evidence))}
    pieces: list[str] = []
    for same, old, new in _aligned(claim, rewritten):
        if not same:
            pieces += [word.replace(word.strip(), spelling.get(word.strip(), word.strip())) for word in new]
        elif old[0].strip().isalnum():
            pieces += [" " * new[0][0].isspace() + old[0].strip(), *old[1:]]
        else:
            pieces += old
    text = "".join(pieces).strip()
    return text[:1].upper() + text[1:] if claim[:1].isupper() else text


def marked(claim: str, correction: str) -> str:
    """As `git diff --word-diff` shows it: [-taken out-]{+put in+}."""
    text = ""
    for same, old, new in _aligned(claim, correction):
        if same:
            text += "".join(new)
        else:
            out, put = "".join(old).strip(), "".join(new).strip()
            text += " " * (new or old)[0][0].isspace() + f"[-{out}-]" * bool(out) + f"{{+{put}+}}" * bool(put)
    return text


def _aligned(claim: str, edited: str) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Stretches that are the same or not. Each word has the space before it."""
    before, after = _WORD.findall(claim), _WORD.findall(edited)
    matcher = SequenceMatcher(None, list(map(_key, before)), list(map(_key, after)), autojunk=False)
    for kind, start, end, first, last in matcher.get_opcodes():
        yield kind == "equal", before[start:end], after[first:last]


def _key(word: str) -> str:
    return unaccented(word).casefold()
