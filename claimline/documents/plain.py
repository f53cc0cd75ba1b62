"""Plain text, whose sentences keep the file's own characters."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from claimline.documents.blocks import Block, Paragraph, Place, Row, Table, ends_with_stop
from claimline.documents.content import Content, Unreadable, require_few_cells
from claimline.documents.layout.lines import Fragment, Line, with_list_mark_joined
from claimline.documents.layout.paragraphs import bullet_length, headings_among, paragraphs_and_tables
from claimline.documents.segments import content_of
from claimline.documents.speakers import label_of

MAX_LINES = 500_000

_NOT_UTF8 = "it is not UTF-8 text. Save it as UTF-8"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FRAGMENT = re.compile(r"\S+(?:[^\S\t]\S+)*+")
_LATER_WORD = re.compile(r"(?<= )\S")
_RULE = re.compile(r"[\s|:+=~_*#-]*")
# A typewriter's measures, in ems.
_WIDTH, _PITCH = 0.6, 1.2
_WIDEST_WRAP = 100


def read_plain(content: bytes) -> Content:
    lines = _LINE.findall(decoded(content))
    laid_out = [
        block
        for run in _runs(lines)
        for block in ([run] if isinstance(run, Table) else paragraphs_and_tables(_lines(lines, run), _PITCH))
    ]
    blocks: list[Block] = [
        block if isinstance(block, Table) else _paragraph(lines, block, is_heading)
        for block, is_heading in zip(laid_out, headings_among(laid_out), strict=True)
    ]
    return content_of(blocks)


def decoded(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(_NOT_UTF8) from None
    if "\0" in text:
        raise Unreadable(_NOT_UTF8)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise Unreadable(f"it has more than the limit of {MAX_LINES:,} lines. Split it")
    return text


def _runs(lines: Sequence[str]) -> Iterator[Table | range]:
    """The tables whose cells are parted by bars or tabs, and the lines between them."""
    start = cells = 0
    numbers = (at for at, line in enumerate(lines) if not line.strip() or not _RULE.fullmatch(line))
    for width, group in groupby(numbers, lambda at: len(_cells(lines[at]))):
        run = list(group)
        if width > 1 and len(run) > 1 and not all(_is_sentence(lines[at]) for at in run):
            cells += width * len(run)
            require_few_cells(cells)
            yield range(start, run[0])
            yield Table([Row(_cells(lines[at]), _place(at)) for at in run])
            start = run[-1] + 1
    yield range(start, len(lines))


def _cells(line: str) -> list[str]:
    cells = line.strip().removeprefix("|").removesuffix("|").split("|") if "|" in line else line.split("\t")
    return [" ".join(cell.split()) for cell in cells] if sum(bool(cell.strip()) for cell in cells) > 1 else []


def _is_sentence(line: str) -> bool:
    """A tab may also follow a speaker's name or an item's number."""
    return len(_cells(line)) == 2 and ends_with_stop(line)


def _lines(lines: Sequence[str], numbers: range) -> list[Line]:
    found = []
    for is_empty, group in groupby(numbers, lambda at: _RULE.fullmatch(lines[at]) is not None):
        block = [] if is_empty else [Line(_fragments(lines[at]), at * _PITCH, 1, _place(at)) for at in group]
        margin = min(_WIDEST_WRAP * _WIDTH, max((line.right for line in block), default=0))
        for line in block:
            line.margin = margin
        found += block
    for above, line, below in zip([None, *found], found, found[1:], strict=False):
        line.fragments = _cut_like(below, line, is_inside=above is not None and len(above.fragments) > 1)
    return found


def _cut_like(row: Line, line: Line, *, is_inside: bool) -> list[Fragment]:
    """The longest cell of a column, or its name, may have only one space after it."""
    if len(line.fragments) >= len(row.fragments) or ends_with_stop(line.text) or row.baseline - line.baseline > 3:
        return line.fragments
    starts = {round(cell.left / _WIDTH) for cell in row.fragments[1:]}
    cells: list[Fragment] = []
    for fragment in line.fragments:
        left = round(fragment.left / _WIDTH)
        cuts = [0, *(word.start() for word in _LATER_WORD.finditer(fragment.text) if left + word.start() in starts)]
        for start, end in pairwise([*cuts, len(fragment.text) + 1]):
            cells.append(Fragment(fragment.text[start : end - 1], (left + start) * _WIDTH, (left + end - 1) * _WIDTH))
    is_row = is_inside or all(len(cell.text.split()) <= 2 for cell in cells)
    return cells if is_row and len(cells) == len(row.fragments) else line.fragments


def _fragments(line: str) -> list[Fragment]:
    found = _FRAGMENT.finditer(line.expandtabs())
    fragments = [Fragment(each[0], each.start() * _WIDTH, each.end() * _WIDTH) for each in found]
    if (label := label_of(line.strip())) and (label.name.isupper() or ends_with_stop(line)):
        return [Fragment(" ".join(line.split()), fragments[0].left, fragments[-1].right)]
    return with_list_mark_joined(fragments)


def _paragraph(lines: Sequence[str], block: Sequence[Line], is_heading: bool) -> Paragraph:
    first, last = (round(line.baseline / _PITCH) for line in (block[0], block[-1]))
    texts = [lines[first].lstrip(), *lines[first + 1 : last + 1]]
    texts[0] = texts[0][bullet_length(texts[0]) :]
    offsets = accumulate(map(len, texts[:-1]), initial=0)
    places = [(offset, _place(at)) for at, offset in enumerate(offsets, first)]
    return Paragraph("".join(texts).rstrip(), is_heading, places)


def _place(index: int) -> Place:
    return Place(f"line {index + 1}")
