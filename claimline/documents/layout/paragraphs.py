"""Which lines make a paragraph, and which paragraphs are headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from claimline.documents.blocks import Table, ends_with_stop, may_be_heading
from claimline.documents.layout.lines import BULLET, LIST_MARK, Line, same_size
from claimline.documents.layout.tables import with_tables
from claimline.documents.speakers import label_of
from claimline.text.sentences import sentence_spans

Lines = list[Line]

_LEADING_BULLET = re.compile(rf"{BULLET}\s*|[-*+\u2013]\s+(?!\d+%)")
_UNFINISHED = re.compile(
    r"(?:[,(]|\w[-\xad]|\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but|that|than|not?|never|is|are|was|were"
    r"|has|have|had|will|its|their|our))\Z"
)
_FULL_LINE_CHARACTERS = 40
_LOOKS_ACROSS_A_BREAK = 3
_MOST_FOOTNOTES = 12
_PLAIN_HEADING_WORDS = 14


def paragraphs_and_tables(lines: Sequence[Line], pitch: float) -> list[Lines | Table]:
    """`pitch` is the distance between the lines of a paragraph, in ems."""
    blocks: list[Lines | Table] = []
    for line in with_tables(lines):
        last = blocks[-1] if blocks else None
        if isinstance(line, Line) and isinstance(last, list) and _runs_on(last, line, pitch):
            last.append(line)
        else:
            blocks.append([line] if isinstance(line, Line) else line)
    return blocks


def joined_across_columns(blocks: Iterable[Lines | Table]) -> list[Lines | Table]:
    """A paragraph that a page or a column cuts is made whole, past any footnotes and captions in between."""
    joined: list[Lines | Table] = []
    column, since_break = 0, 0
    cut: list[Lines] = []
    for block in blocks:
        if isinstance(block, Table):
            joined.append(block)
            continue
        if block[0].column != column:
            column, since_break = block[0].column, 0
            cut = [each for each in joined[: -_MOST_FOOTNOTES - 1 : -1] if isinstance(each, list)]
        since_break += 1
        alike = [each for each in cut if same_size(each[-1], block[0])] if since_break <= _LOOKS_ACROSS_A_BREAK else []
        if start := _start_of(block, alike):
            start += block
            cut = []
        else:
            joined.append(block)
    return joined


def headings_among(blocks: Sequence[Lines | Table]) -> list[bool]:
    """Larger or bolder than the text, or else a few words with no full stop that stand above sentences or a table."""
    styles = Counter[tuple[float, bool]]()
    for line in (line for block in blocks if isinstance(block, list) for line in block):
        styles[round(line.size, 1), line.bold] += len(line.text)
    size, bold = max(styles, key=styles.__getitem__, default=(0, False))

    def is_short(block: Lines | Table) -> bool:
        return isinstance(block, list) and len(block) <= 3 and may_be_heading(" ".join(line.text for line in block))

    def is_heading(at: int, block: Lines | Table) -> bool:
        if isinstance(block, Table) or not is_short(block) or _LEADING_BULLET.match(block[0].text):
            return False
        first = block[0]
        if first.size > 1.12 * size or (first.bold and not bold and first.size > 0.93 * size):
            return True
        below = blocks[at + 1 : at + 8]
        short = len(list(takewhile(is_short, below)))
        opens = short < len(below) and (short == 0 or at == 0) and first.size > 0.93 * size
        is_brief = at == 0 or len(first.text.split()) <= _PLAIN_HEADING_WORDS
        is_whole = not (first.text[0].islower() or first.text.endswith(":") or _UNFINISHED.search(first.text))
        return opens and is_brief and is_whole and len(block) == 1 and any(map(str.isalpha, first.text))

    return [is_heading(at, block) for at, block in enumerate(blocks)]


def bullet_length(text: str) -> int:
    return found.end() if (found := _LEADING_BULLET.match(text)) else 0


def _runs_on(paragraph: Lines, line: Line, pitch: float) -> bool:
    above = paragraph[-1]
    gap = (line.baseline - above.baseline) / max(above.size, line.size)
    if above.column != line.column or gap <= 0 or _opens_an_item(paragraph, line):
        return False
    carries_on = _carries_on(above, line)
    if gap > 1.3 * pitch:
        return carries_on and gap < 3 and same_size(above, line) and len(above.text) >= _FULL_LINE_CHARACTERS
    if carries_on:
        return same_size(above, line, 0.2)
    return same_size(above, line) and above.bold == line.bold and not _stops_short(above, line)


def _opens_an_item(paragraph: Lines, line: Line) -> bool:
    """A dash, a number or "Name:" may also come to the start of a line by chance."""
    above, first = paragraph[-1], paragraph[0]
    if re.match(BULLET, line.text):
        return True
    is_closed = ends_with_stop(above.text) or above.text.endswith((":", ";", "; and", "; or", "--", "—"))
    if label_of(line.text):
        return is_closed or (label_of(first.text) is not None and not _UNFINISHED.search(above.text[-12:]))
    if _has_list_mark(line):
        return is_closed or _stops_short(above, line) or (_has_list_mark(first) and line.left <= first.left + line.size)
    return False


def _has_list_mark(line: Line) -> bool:
    mark, _, rest = line.text.partition(" ")
    is_initial = len(mark) == 2 and mark[0].isupper() and mark[1] == "."
    return bool(rest and LIST_MARK.fullmatch(mark) and not is_initial)


def _carries_on(above: Line, line: Line) -> bool:
    if ends_with_stop(above.text):
        return len(list(sentence_spans(f"A {above.text[-30:].rpartition(' ')[2]} {line.text[:30].split()[0]}"))) == 1
    return line.text[0].islower() or _UNFINISHED.search(above.text[-12:]) is not None


def _stops_short(above: Line, line: Line) -> bool:
    """Whether the next line's first word would have fitted, with room to spare."""
    word = len(line.text.partition(" ")[0]) * 0.6 * line.size
    return above.margin - above.right > word + 0.25 * (above.margin - min(above.left, line.left))


def _start_of(paragraph: Lines, before: Sequence[Lines]) -> Lines | None:
    """`before` are the paragraphs of the same size before the break, the last one first."""
    first = paragraph[0]
    if not before or _opens_an_item(before[0], first):
        return None
    if first.text[0].islower():
        unfinished = [each for each in before[:2] if _carries_on(each[-1], first)]
        return max(unfinished, key=lambda each: not _stops_short(each[-1], first), default=None)
    last = before[0][-1]
    is_cut = not ends_with_stop(last.text) and len(last.text) >= _FULL_LINE_CHARACTERS and not _stops_short(last, first)
    is_text = last.bold == first.bold and not (len(paragraph) == 1 and may_be_heading(first.text))
    return before[0] if is_text and (is_cut or _carries_on(last, first)) else None
