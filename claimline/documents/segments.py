"""From paragraphs and tables to sentences and rows, each with its place."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from textwrap import shorten

from claimline.documents.blocks import Block, Paragraph, Place, Table, may_be_heading
from claimline.documents.content import Content, Kind, Segment, Unreadable, has_words, require_few_characters
from claimline.documents.grids import NamedRow, named_rows
from claimline.documents.hyphens import Hyphenation
from claimline.documents.speakers import Label, labels_in
from claimline.documents.superscripts import note_numbers, settled
from claimline.text.sentences import MAX_WORDS, sentence_spans, split_sentences

LONGEST_SENTENCE = 2_000
"""In characters. Only text without full stops runs longer, and it is cut into pieces."""

_PIECE = re.compile(rf"\S{{1,{LONGEST_SENTENCE}}}")
_CAPTION = re.compile(r"(?:table|tab\.|exhibit|schedule) ?[A-Z]?[-.]?[\dIVX][\d.-]*(?:[:.]|\Z| [^a-z])", re.IGNORECASE)
_NO_TITLE = re.compile(r"\(?(?:untitled|anonymous)\b|microsoft \w+ - |word document\Z", re.IGNORECASE)
_MAY_SPLIT = re.compile(r"[.!?…](?!\d)")
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))
_LONGEST_NAME, _LONGEST_CAPTION = 100, 160


def content_of(blocks: Sequence[Block], title: str = "", *, labelled_speakers: bool = True) -> Content:
    """`title` is what the file's properties say. A heading that opens the text comes before it."""
    segments, characters = [], 0
    for segment in _Cutter(blocks, labelled_speakers).segments():
        if has_words(segment.as_evidence):
            segments.append(segment)
            characters += len(segment.text)
            require_few_characters(characters)
    if not segments:
        raise Unreadable("it holds no text")
    title = "" if _NO_TITLE.match(title) else title
    opens_with_heading = segments[0].kind is Kind.HEADING
    return Content(segments[0].as_evidence if opens_with_heading else " ".join(title.split()), segments)


class _Cutter:
    def __init__(self, blocks: Sequence[Block], labelled_speakers: bool) -> None:
        self._blocks = blocks
        texts = {at: block.text for at, block in enumerate(blocks) if isinstance(block, Paragraph)}
        self._labels = dict(zip(texts, labels_in(list(texts.values())), strict=True)) if labelled_speakers else {}
        self._hyphenation = Hyphenation(texts.values())
        self._notes = note_numbers(texts.values())
        self._heading, self._speaker = "", ""
        self._paragraphs = self._tables = self._number = 0

    def segments(self) -> Iterator[Segment]:
        for at, block in enumerate(self._blocks):
            self._number = at + 1
            if isinstance(block, Table):
                yield from self._rows(block, self._caption_near(at))
            else:
                yield from self._sentences(block, self._labels.get(at))

    def _sentences(self, paragraph: Paragraph, label: Label | None = None) -> Iterator[Segment]:
        text, offset = paragraph.text, label.end if label else 0
        if paragraph.is_heading and not label and len(text) <= LONGEST_SENTENCE:
            if not _CAPTION.match(text):
                self._heading, self._paragraphs, self._tables = self._one_line(text), 0, 0
            yield self._segment(Kind.HEADING, text.strip(), paragraph.places[0][1], "")
            return
        self._paragraphs += 1
        self._speaker = label.name if label else self._speaker
        for start, end in _spans(text[offset:]):
            _, place = paragraph.places[bisect_right(paragraph.places, offset + start, key=itemgetter(0)) - 1]
            sentence, lead = text[offset + start : offset + end], "" if start else text[:offset]
            speaker = paragraph.speaker or self._speaker or None
            yield self._segment(Kind.SENTENCE, sentence, place, f"paragraph {self._paragraphs}", speaker, lead)

    def _rows(self, table: Table, caption: str) -> Iterator[Segment]:
        self._tables += 1
        heading, number = self._heading, self._tables
        for row in named_rows(table):
            if isinstance(row, Paragraph):
                yield from self._sentences(row)
                continue
            titles = dict.fromkeys(filter(None, (heading, table.caption or caption, *row.titles)))
            above = ", ".join(_short(_clause(each), _LONGEST_CAPTION) for each in titles)
            for text in _spelt_out(above, row):
                yield self._segment(Kind.ROW, text, row.place, f"table {number}, row {row.number}")
        self._heading, self._tables = heading, number

    def _caption_near(self, at: int) -> str:
        def text(step: int) -> str:
            block = self._blocks[at + step] if 0 <= at + step < len(self._blocks) else None
            return self._one_line(block.text[:LONGEST_SENTENCE]) if isinstance(block, Paragraph) else ""

        # Between two tables, a caption is the upper one's unless that has its own above it.
        is_taken = at > 1 and isinstance(self._blocks[at - 2], Table) and not _CAPTION.match(text(-3))
        for each in ("" if is_taken else text(-1), text(1)):
            if _CAPTION.match(each):
                return each
        return text(-1) if may_be_heading(text(-1)) and not _CAPTION.match(text(-1)) else ""

    def _segment(
        self, kind: Kind, text: str, place: Place, within: str, speaker: str | None = None, lead: str = ""
    ) -> Segment:
        label = place.label or ", ".join(filter(None, (_short(self._heading, _LONGEST_NAME), within)))
        return Segment(kind, text, label, place.page, speaker, self._number, self._one_line(lead + text))

    def _one_line(self, text: str) -> str:
        lines = [line.strip() for line in text.splitlines() if line.strip()] or [""]
        joined = "".join(map(self._hyphenation.joined, lines, lines[1:])) + lines[-1]
        return " ".join(settled(joined, self._notes).translate(_INVISIBLE).split())


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for start, end in sentence_spans(text):
        if end - start <= LONGEST_SENTENCE:
            yield start, end
            continue
        words = _PIECE.finditer(text, start, end)
        while piece := list(islice(words, MAX_WORDS)):
            short = piece[-1].end() - piece[0].start() <= LONGEST_SENTENCE
            yield from [(piece[0].start(), piece[-1].end())] if short else (word.span() for word in piece)


def _spelt_out(above: str, row: NamedRow) -> Iterator[str]:
    """A row too wide to read as one sentence is cut into several, and each repeats its caption and first cell."""
    first, *others = (
        f"{_short(_clause(name, ' '), _LONGEST_NAME)}: {_clause(cell)}" if name else _clause(cell)
        for name, cell in row.cells
    )
    above = f"{above} — " if above else ""
    cells, opening = [above + first], above + _short(first, _LONGEST_CAPTION)
    words = len(cells[0].split())
    for cell in others:
        words += len(cell.split())
        if words > MAX_WORDS and len(cells) > 1:
            yield ", ".join(cells) + "."
            cells, words = [opening], len(f"{opening} {cell}".split())
        cells.append(cell)
    yield ", ".join(cells).removesuffix(".") + "."


def _clause(text: str, joint: str = "; ") -> str:
    """With no full stop inside, which would part the rest of the row from its names."""
    sentences = split_sentences(text) if _MAY_SPLIT.search(text) else [text]
    return joint.join(each.rstrip(".!?:,") or each for each in sentences or [text])


def _short(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    return shorten(text[: characters + 1], characters, placeholder="") or text[:characters]
