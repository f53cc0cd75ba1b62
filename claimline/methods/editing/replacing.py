"""Corrections that put the deciding passage's figure, date, name or words in the place of the claim's."""

import calendar
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from claimline.methods.editing.differences import TOKEN, spliced, words
from claimline.methods.editing.wrong_claims import WrongClaim
from claimline.methods.reading.arithmetic import rivals_of, unconfirmed
from claimline.methods.reading.words import share_in, stems

_RIVALS = 2
_NAMES = 3
_SPAN_WORDS = 6
_RESTATES = 0.5
_OPPOSITES = (
    "rose/fell rise/fall rises/falls risen/fallen rising/falling increased/decreased increase/decrease grew/shrank "
    "up/down higher/lower more/less above/below over/under gained/lost won/lost before/after raised/cut"
)
_OPPOSITE = {
    word: other
    for pair in _OPPOSITES.split()
    for ordered in [pair.split("/")]
    for word, other in (ordered, ordered[::-1])
}
_PREPOSITIONS = ("up", "down", "over", "under", "above", "below", "before", "after")
_NAME = re.compile(r"\b[A-Z][\w'-]*(?:\.?(?: (?:of|de|van|von|the))? [A-Z][\w'-]*)*(?<!'s)(?<!')")
_CALENDAR = [set(calendar.month_name), set(calendar.day_name)]
_DAY = re.compile(rf"\b(?:\d{{1,2}} (?:{(_MONTH := '|'.join(calendar.month_name[1:]))})|(?:{_MONTH}) \d{{1,2}})\b")
_PERCENT = re.compile(r" ?%| per ?cent\b")


def with_other_figures(wrong: WrongClaim) -> Iterator[str]:
    """Only a figure of the same unit will do. Where the direction is wrong too, both are put right."""
    claim, sources = wrong.claim, [*wrong.lines[:2], wrong.note]
    for wanted in unconfirmed(claim, [*wrong.lines[:1], wrong.note]):
        said = claim[wanted.start : wanted.end]
        for text in sources:
            for rival in rivals_of(wanted, claim, text)[:_RIVALS]:
                figure = text[rival.start : rival.end]
                if (sign := _PERCENT.search(said)) and rival.unit == "percent":
                    figure = _PERCENT.sub(sign[0], figure)
                mended = spliced(
                    claim, wanted.start, wanted.end, figure[0].lower() + figure[1:] if figure[1:2].islower() else figure
                )
                yield from (mended, *_turned(mended, text))
    for day in _DAY.finditer(claim):
        yield from (spliced(claim, *day.span(), other) for text in sources for other in _DAY.findall(text))


def with_the_opposite(wrong: WrongClaim) -> Iterator[str]:
    return _turned(wrong.claim, " ".join([*wrong.lines[:1], wrong.note]))


def with_other_names(wrong: WrongClaim) -> Iterator[str]:
    """A month gives way only to a month, and a weekday to a weekday."""
    claim, nearest = wrong.claim, " ".join(wrong.lines[:1])
    others = [found for text in _restating(wrong) for found in _names(text) if _is_new(found[0], claim)]
    for name in _names(claim):
        if _is_new(name[0], nearest):
            alike = [other for other in others if all((name[0] in kind) == (other[0] in kind) for kind in _CALENDAR)]
            alike.sort(key=lambda other: -len(_neighbours(name) & _neighbours(other)))
            yield from (spliced(claim, *name.span(), other[0]) for other in alike[:_NAMES])


def with_aligned_words(wrong: WrongClaim) -> Iterator[str]:
    """Where claim and sentence run alike up to a point, what the sentence says from there."""
    ours = list(TOKEN.finditer(wrong.claim.rstrip(".")))
    for text in _restating(wrong):
        theirs = list(TOKEN.finditer(text))
        matcher = SequenceMatcher(None, _keys(ours), _keys(theirs), autojunk=False)
        for kind, start, end, first, last in matcher.get_opcodes():
            old = wrong.claim[ours[start].start() : ours[end - 1].end()] if kind == "replace" else ""
            is_one_phrase = end - start <= _SPAN_WORDS and not re.search(r"[,;:()]", old)
            if not (start and is_one_phrase and stems(old) & wrong.unshown):
                continue
            phrase = next((at for at in range(first, last) if theirs[at][0] in ",.;:()"), last)
            for stop in {min(first + end - start, phrase), phrase}:
                if first < stop <= first + _SPAN_WORDS and stems(theirs[stop - 1][0]):
                    new = text[theirs[first].start() : theirs[stop - 1].end()]
                    yield spliced(wrong.claim, ours[start].start(), ours[end - 1].end(), new)


def _keys(tokens: list[re.Match[str]]) -> list[str]:
    return [each[0].lower() for each in tokens]


def _restating(wrong: WrongClaim) -> list[str]:
    """A name or a phrase from a sentence about something else would only make nonsense."""
    return [
        text for text in wrong.lines[:2] if share_in(stems(wrong.claim), text) >= _RESTATES or len(wrong.lines) == 1
    ]


def _turned(claim: str, text: str) -> Iterator[str]:
    """With the opposite of a word of direction that the text does not have. A preposition is one before a figure."""
    held = set(re.findall(r"\w+", text.lower()))
    for word in re.finditer(r"\w+", claim):
        is_direction = word[0] not in _PREPOSITIONS or re.match(r" (?:by )?[$£€]?\d", claim[word.end() :])
        if word[0] in _OPPOSITE and word[0] not in held and is_direction:
            yield spliced(claim, *word.span(), _OPPOSITE[word[0]])


def _names(text: str) -> list[re.Match[str]]:
    """A sentence's first word has its capital anyway, so alone it is none."""
    start = len("The ") * text.startswith("The ")
    found = (each for each in _NAME.finditer(text, start) if stems(each[0]) or each[0] == "May")
    return [each for each in found if " " in each[0] or re.search(r"[\w,] $", text[: each.start()])]


def _is_new(name: str, text: str) -> bool:
    return bool(set(words(name)) - set(words(text)))


def _neighbours(name: re.Match[str]) -> set[str]:
    before, after = name.string[: name.start()].lower().split(), name.string[name.end() :].lower().split()
    return {*(f"{word} _" for word in before[-2:]), *(f"_ {word}" for word in after[:1])}
