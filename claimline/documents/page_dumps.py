"""From a text browser's dump of a web page to its prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse

_LINK_NUMBER = re.compile(r"\[\d+\]")
_NAVIGATION = re.compile(
    r"^(?:\d+\. (?:https?|file|mailto|javascript):\S*|[-_=* ]{4,})$|^\(?(?:BUTTON|IFRAME)\b| [|»] [^|»]{1,40} [|»] "
)
_BULLET = re.compile(r"^[*+#•] ")
_SENTENCE_END = re.compile(r"""[.!?…]["'”\u2019)]*(?: |$)""")
_SMALL_PRINT = re.compile(
    r"©|all rights reserved|^copyright \d|\b(?:we use|site uses|use of) cookies|privacy policy|terms of (?:use|service)"
    r"|^(?:subscribe|sign (?:up|in)|log in|follow us|share this|skip to)\b|enable javascript",
    re.IGNORECASE,
)
_SMALL_PRINT_WORDS = 40
_FEWEST_WORDS = 4
_WIDEST_WRAP = 100
_NARROWEST_WRAP = 60


def prose_of(lines: Sequence[str]) -> str:
    """Rejoin wrapped lines into paragraphs, and leave out menus, footers and whatever else holds no sentence."""
    return "\n\n".join(filter(_is_prose, _paragraphs(lines)))


def headings_of(lines: Sequence[str]) -> str:
    """What `prose_of` leaves out, but for lists of links."""
    return ". ".join(filterfalse(_is_prose, _paragraphs(lines)))


def _paragraphs(lines: Sequence[str]) -> Iterator[str]:
    """A dump may have lost its blank lines, so a paragraph also ends at a line that stops well short of the margin."""
    lines = ["" if _NAVIGATION.search(line.strip()) else " ".join(line.split()) for line in lines]
    margin = min(_WIDEST_WRAP, max(_NARROWEST_WRAP, *map(len, lines), 0))
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if line:
            paragraph.append(_BULLET.sub("", _LINK_NUMBER.sub("", line)))
        wrapped = len(line) + len(following.split(" ")[0]) >= 0.8 * margin or following[:1].islower()
        if paragraph and not (following and wrapped and not _starts_anew(line, following)):
            yield " ".join(" ".join(paragraph).split())
            paragraph = []


def _starts_anew(line: str, following: str) -> bool:
    ended = _SENTENCE_END.search(line[-4:]) is not None
    return bool(_BULLET.match(following) or (ended and _SMALL_PRINT.search(following)))


def _is_prose(paragraph: str) -> bool:
    words = len(paragraph.split())
    small_print = words <= _SMALL_PRINT_WORDS and _SMALL_PRINT.search(paragraph)
    return words >= _FEWEST_WORDS and not small_print and _SENTENCE_END.search(paragraph) is not None
