"""What every correction must be, whatever a model makes of it."""

import re
from itertools import pairwise

from claimline.methods.editing.differences import changes, words
from claimline.text.numbers import quantities
from claimline.text.spelling import tidied

_LEAST_KEPT = 0.5
_NAME = re.compile(r"\b[^\W\d]+")
# A correction may open with one of these, and then its capital does not make it a name.
_OPENERS = {"a", "an", "the", "no", "not", "some", "many", "most", "few", "about", "nearly", "in", "on", "only"}
_OPENERS |= {"nobody", "none", "nothing", "neither", "almost", "all", "several", "fewer", "less", "more", "one", "it"}
_PERSONS = {"we", "our", "you", "your", "politifact"}
_EMPTY = {"a", "an", "the", "s", "that", "says", "said", "say", "of", "also"}
_EMPTY |= {"who", "whom", "which", "or", "nor", "do", "does", "did", "so", "too", "but", "though"}
_NO_ENDINGS = {"a", "an", "the", "and", "but", "or", "though", "although", "because", "than", "its", "their", "whose"}


def objection(correction: str, claim: str, evidence: str) -> str | None:
    """Why this cannot be offered, if there is a reason."""
    before, after, source = words(claim), words(correction), words(evidence)
    known, changed = {*before, *source}, list(changes(claim, correction))
    if _letters(before) == _letters(after):
        return "repeats the claim"
    numbers = {each.value for text in (claim, evidence) for each in quantities(tidied(text))}
    digits = {word for word in after if word[0].isdigit()}
    if digits - known or any(each.value not in numbers for each in quantities(tidied(correction))):
        return "invents a number"
    names = {word for name in _NAME.findall(correction) if name[0].isupper() for word in words(name)}
    if names - known - _OPENERS:
        return "invents a name"
    if sum(len(removed) for removed, _ in changed) > (1 - _LEAST_KEPT) * len(before) and len(before) > 4:
        return "keeps too little of the claim"
    if f" {' '.join(after)} " in f" {' '.join(source)} " and _changes_much(changed, before):
        return "copies the evidence"
    if _repeats(after) - _repeats(before):
        return "stutters"
    if (set(after) - set(before)) & _PERSONS:
        return "speaks as the fact-checker"
    if _NO_ENDINGS & set(after[-1:]) - set(before[-1:]) and not correction.rstrip(' ."').endswith(" A"):
        return "ends in the middle of a clause"
    if _unclosed(correction) and not _unclosed(claim):
        return "breaks a quotation or a bracket"
    return None


def _letters(text: list[str]) -> str:
    """The same for "aren't", "arent" and "are not", whatever the spaces, plurals and words of little meaning."""
    return "".join(word.removesuffix("s") for word in text if word not in _EMPTY).replace("not", "nt")


def _unclosed(text: str) -> bool:
    return tidied(text).count('"') % 2 == 1 or text.count("(") != text.count(")")


def _changes_much(changed: list[tuple[list[str], list[str]]], claim: list[str]) -> bool:
    """The right correction of a claim that is worded like its evidence is the evidence's own sentence."""
    return sum(max(map(len, change)) for change in changed) > max(2, len(claim) / 3)


def _repeats(text: list[str]) -> set[tuple[str, ...]]:
    """Doubled words, "X and X", and phrases of three words that stand twice."""
    triples = list(zip(text, text[1:], text[2:], strict=False))
    doubled = {pair for pair in pairwise(text) if pair[0] == pair[1]}
    return doubled | {
        triple
        for triple in triples
        if triples.count(triple) > 1 or triple[1:] in (("and", triple[0]), ("or", triple[0]))
    }
