"""What a correction changes, word by word."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from claimline.text.spelling import tidied

TOKEN = re.compile(r"[$£€¥₹]?\w+(?:(?:[-'\u2019./]|,(?=\d{3}))\w+)*%?|\S")
"""A word, with its hyphens, its possessive and its unit, or a mark."""

_SIGNED = re.compile(r"(?<!\w)[-\u2212](?=[\d$£€])|[$£€¥₹%]|\d+(?:[.,]\d+)*|[^\W\d]+")
_SOUNDS_A_VOWEL = re.compile(
    r"(?!U\.?[A-Z])(?i:(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest|heir)|8|1[18]\b|[FHLMNRSX][A-Z]{1,2}\b"
)
_WORD = re.compile(r"\s*(?:\d+(?:[.,]\d+)*|[^\W\d]+|\S)")
_ILLEGIBLE = re.compile(r"[^ -}£€]|[<\\^`{}]")


def legible(text: str) -> str:
    """Without the accents, letters and signs that T5 cannot write."""
    return " ".join(_ILLEGIBLE.sub("", unicodedata.normalize("NFD", tidied(text))).split())


def words(text: str) -> list[str]:
    """In a spelling for comparison, and without punctuation."""
    return [key for word in _WORD.findall(tidied(text)) if (key := _key(word))[:1].isalnum()]


def meaning_of(text: str) -> tuple[str, ...]:
    """The same for texts that differ only in case, spacing and punctuation. A sign, as in -2% or $5, is meaning."""
    return tuple(_key(each) for each in _SIGNED.findall(tidied(text).replace("'", "")))


def spliced(claim: str, start: int, end: int, new: str) -> str:
    """With `new` in the place of a stretch, and with the spaces, the article and the capital that it then needs."""
    head, rest = claim[:start], new + claim[end:]
    if not new:
        rest = rest.lstrip(" " if head else " ,")
        head = head.rstrip(" ,") if rest[:1] in ",.;:!?)" else head.rstrip() + " " * bool(head)
    if rest[:1].isalnum() and (article := re.search(r"(?:\b(a)|^(A))n? $", head)):
        head = f"{head[: article.start()]}{article[0][0]}{'n' * bool(_SOUNDS_A_VOWEL.match(rest))} "
    return _opening_like(claim, head + rest)


def as_typed(typed: str, claim: str, correction: str) -> str:
    """`claim` is `typed` in plain spelling. Its correction gets the typed one's spelling and letter case back."""
    if typed == claim:
        return correction
    pieces: list[str] = []
    for same, old, new in _aligned(_WORD.findall(typed), _WORD.findall(correction), _key):
        respaced = [" " * new[0][0].isspace() + old[0].strip(), *old[1:]] if same and old[0].strip().isalnum() else old
        pieces += respaced if same else new
    text = _opening_like(typed, "".join(pieces).strip())
    return text.upper() if typed.isupper() else text


def changes(claim: str, edited: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words that each change takes out, and those that it puts in."""
    before, after = words(claim), words(edited)
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind != "equal":
            yield before[start:end], after[first:last]


def applied(claim: str, rewritten: str, evidence: str) -> str:
    """The claim with the words that `rewritten` changes. The rest stay as typed, and new ones regain accents."""
    spelling = {legible(word): word.strip() for word in _legible_words(tidied(evidence)) if len(word.split()) == 1}
    pieces: list[str] = []
    for same, old, new in _aligned(_legible_words(claim), _legible_words(rewritten), lambda word: _key(legible(word))):
        if not same:
            pieces += [word.replace(word.strip(), spelling.get(word.strip(), word.strip())) for word in new]
        elif old[0].strip().isalnum():
            pieces += [" " * new[0][0].isspace() + old[0].strip(), *old[1:]]
        else:
            pieces += old
    return _opening_like(claim, "".join(pieces).strip())


def single_changes(claim: str, edited: str) -> list[str]:
    """The claim with one of an edit's changes at a time. Empty if the edit changes the words in one place only."""
    stretches = list(_aligned(_WORD.findall(claim), _WORD.findall(edited), _key))
    places = [at for at, (same, old, new) in enumerate(stretches) if not same and words("".join(old + new))]
    texts = []
    for place in places if len(places) > 1 else ():
        # The stretch after the change is spaced as the edit has it.
        pieces = (new if at in (place, place + 1) else old for at, (_, old, new) in enumerate(stretches))
        texts.append(_opening_like(claim, "".join(word for piece in pieces for word in piece).strip()))
    return texts


def difference(claim: str, correction: str) -> list[tuple[str, str | None]]:
    """Pieces of text, each `removed`, `added` or None."""
    pieces: list[tuple[str, str | None]] = []
    for same, old, new in _aligned(_WORD.findall(claim), _WORD.findall(correction), _key):
        if same:
            pieces.append(("".join(new), None))
        else:
            space = " " * (new or old)[0][0].isspace()
            pieces += [(space, None), ("".join(old).strip(), "removed"), ("".join(new).strip(), "added")]
    return [piece for piece in pieces if piece[0]]


def marked(claim: str, correction: str) -> str:
    """As `git diff --word-diff` shows it: [-taken out-]{+put in+}."""
    forms = {None: "%s", "removed": "[-%s-]", "added": "{+%s+}"}
    return "".join(forms[mark] % text for text, mark in difference(claim, correction))


def _opening_like(claim: str, text: str) -> str:
    """A name such as iPhone keeps its small letter."""
    return text[:1].upper() + text[1:] if claim[:1].isupper() and not text[1:2].isupper() else text


def _legible_words(text: str) -> list[str]:
    """What T5 cannot see goes with its neighbour, so that leaving it out is no change."""
    found, waiting = list[str](), ""
    for word in _WORD.findall(text):
        waiting += word
        if legible(word):
            found.append(waiting)
            waiting = ""
    return [*found[:-1], "".join(found[-1:]) + waiting] if waiting else found


def _aligned(
    before: list[str], after: list[str], key: Callable[[str], str]
) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Stretches that are the same or not. Each word has the space before it."""
    matcher = SequenceMatcher(None, list(map(key, before)), list(map(key, after)), autojunk=False)
    for kind, start, end, first, last in matcher.get_opcodes():
        yield kind == "equal", before[start:end], after[first:last]


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    letters = unicodedata.normalize("NFD", tidied(word))
    return "".join(each for each in letters if not unicodedata.combining(each)).casefold()
