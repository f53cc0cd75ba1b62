"""The words that a reader sees on a PDF's page, and where they stand."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from ctypes import byref, c_double, c_uint, c_void_p, cast, create_string_buffer
from itertools import groupby, islice
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from claimline.documents.layout.pages import Word
from claimline.documents.pdf_boxes import Box, annotated
from claimline.documents.pdf_redactions import DARK, Span, blacked_out

# PDFium gives a hyphen at a line's end as \x02, and no line break after it.
_WORD = re.compile("[^ \t\r\n\xa0\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
# TeX's bitmap fonts have no map to Unicode, and give their own codes for quotes, dashes and ligatures.
_TEX = {0x10: "“", 0x11: "”", 0x15: "\u2013", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
_LIGATURES = dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], "") | _TEX | _LIGATURES | {2: "-", 0xFFFE: "-"}
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_GAP, _STOPS = "[redacted]", ".,;:!?"
_MOST_SHAPES = 2_000
_SMALLEST_SIZE = 1.5
_FEWEST_TURNED_WORDS = 15
"""Fewer that run another way than the rest are a stamp along the margin, or the label of an axis."""


class _Style(NamedTuple):
    size: float
    turns: int | None
    """Quarter turns to the left. None for slanting text, as of a watermark."""
    bold: bool
    is_drawn: bool
    is_white: bool
    is_dark: bool


def visible_words(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> list[list[Word]]:
    """By the way they run, each turned upright. Text that is not drawn counts only as the transcription of a scan."""
    crop, drawing = Box(*page.get_bbox()), _Drawing(page)
    placed: list[tuple[Span, int, Word]] = []
    for text, span, origin, style, after_space in _pieces(layer):
        box = span.box
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        if style.turns is None or style.size < _SMALLEST_SIZE or not crop.holds(x, y):
            continue
        if (style.is_white and not drawing.has_colour_at(x, y)) or drawing.strikes(box, origin[1], style):
            continue
        if style.is_drawn or drawing.has_image_at(x, y):
            left, right, baseline = _upright(box, origin, style.turns, crop)
            placed.append((span, style.turns, Word(text, left, right, baseline, style.size, style.bold, after_space)))
    hidden = blacked_out(page, layer, [span for span, _, _ in placed])
    found: dict[int, list[Word]] = {}
    for span, turns, word in placed:
        if hidden and span in hidden:
            _add_gap(found.setdefault(turns, []), word)
        else:
            found.setdefault(turns, []).append(word)
    most = max(map(len, found.values()), default=0)
    return [words for words in found.values() if len(words) >= min(most, _FEWEST_TURNED_WORDS)]


def _add_gap(words: list[Word], hidden: Word) -> None:
    """One for a run of hidden words. A word goes whole, since what shows of a figure is another figure."""
    gap = hidden._replace(text=_GAP + hidden.text[-1] * (hidden.text[-1] in _STOPS))
    if words and (last := words[-1]).text.startswith(_GAP):
        is_next = abs(gap.baseline - last.baseline) < gap.size / 2 and abs(gap.left - last.right) < 0.9 * gap.size
        if is_next:
            gap = words.pop()._replace(text=gap.text, right=gap.right)
    words.append(gap)


def _pieces(layer: pypdfium2.PdfTextPage) -> Iterator[tuple[str, Span, tuple[float, float], _Style, bool]]:
    """Words, cut again where the text object changes, as it does at a footnote mark."""
    handle, styles = layer.raw, dict[int | None, _Style]()
    codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(layer.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    first, last, x, y = raw.FS_RECTF(), raw.FS_RECTF(), c_double(), c_double()

    def owner(at: int) -> int | None:
        return cast(raw.FPDFText_GetTextObject(handle, at), c_void_p).value

    for word in _WORD.finditer(characters):
        start, end = word.span()
        pieces = [(owner(start), [start, end - 1])]
        if pieces[0][0] != owner(end - 1):
            pieces = [(each, list(group)) for each, group in groupby(range(start, end), owner)]
        for each, group in pieces:
            start, final = group[0], group[-1]
            text = characters[start : final + 1].translate(_CHARACTERS)
            text = text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            if not text.strip():
                continue
            if each not in styles:
                styles[each] = _style(handle, start)
            raw.FPDFText_GetLooseCharBox(handle, start, first)
            raw.FPDFText_GetLooseCharBox(handle, final, last)
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            left, right = min(first.left, last.left), max(first.right, last.right)
            box = Box(left, min(first.bottom, last.bottom), right, max(first.top, last.top))
            span = Span(range(start, final + 1), box, styles[each].is_drawn, styles[each].is_dark)
            yield text.strip(), span, (x.value, y.value), styles[each], characters[start - 1 : start] in (" ", "\xa0")


def _style(layer: Any, at: int) -> _Style:
    matrix, name, colour = raw.FS_MATRIX(), create_string_buffer(128), [c_uint(255 * (each == 3)) for each in range(4)]
    raw.FPDFText_GetMatrix(layer, at, matrix)
    raw.FPDFText_GetFontInfo(layer, at, name, len(name), None)
    raw.FPDFText_GetFillColor(layer, at, *colour)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, at))
    size = abs(raw.FPDFText_GetFontSize(layer, at)) * math.hypot(matrix.c, matrix.d)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    is_filled = mode == raw.FPDF_TEXTRENDERMODE_FILL
    return _Style(
        size=round(size, 1) if math.isfinite(size) else 0,
        turns=round(turns) % 4 if math.isfinite(turns) and abs(turns - round(turns)) < 0.1 else None,
        bold=_BOLD.search(name.value) is not None,
        is_drawn=mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE and (colour[3].value > 0 or not is_filled),
        is_white=is_filled and _is_white(colour),
        is_dark=not is_filled or all(part.value <= DARK + 50 for part in colour[:3]),
    )


def _upright(box: Box, origin: tuple[float, float], turns: int, page: Box) -> tuple[float, float, float]:
    """The left and right ends, and the baseline's distance from the top."""
    x, y = origin
    return (
        (box.left, box.right, page.top - y),
        (box.bottom, box.top, x - page.left),
        (page.right - box.right, page.right - box.left, y - page.bottom),
        (page.top - box.top, page.top - box.bottom, page.right - x),
    )[turns]


class _Drawing:
    """What a page has besides text: lines that may strike it out, and colour that may lie behind it."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._images: list[Box] = []
        self._colour: list[Box] = []
        self._lines = list(annotated(page, [raw.FPDF_ANNOT_STRIKEOUT]))
        kinds = [raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING, raw.FPDF_PAGEOBJ_FORM]
        shapes = list(islice(page.get_objects(kinds, max_depth=1), _MOST_SHAPES))
        for shape in shapes:
            box = Box(*shape.get_bounds())
            if shape.type != raw.FPDF_PAGEOBJ_PATH:
                self._images.append(box)
            elif box.top - box.bottom < 4.5:
                self._lines.append(box)
            elif _is_coloured(shape):
                self._colour.append(box)
        if len(shapes) == _MOST_SHAPES:
            self._colour = [Box(*page.get_bbox())]
        self._lines.sort(key=_height)

    def has_image_at(self, x: float, y: float) -> bool:
        return any(box.holds(x, y) for box in self._images)

    def has_colour_at(self, x: float, y: float) -> bool:
        return any(box.holds(x, y) for box in self._colour) or self.has_image_at(x, y)

    def strikes(self, word: Box, baseline: float, style: _Style) -> bool:
        """A line through the small letters, along most of the word."""
        if style.turns or not self._lines:
            return False
        low = bisect_left(self._lines, baseline + 0.15 * style.size, key=_height)
        high = bisect_right(self._lines, baseline + 0.5 * style.size, key=_height)
        crossed = (min(line.right, word.right) - max(line.left, word.left) for line in self._lines[low:high])
        return any(length > 0.6 * (word.right - word.left) for length in crossed)


def _is_coloured(path: pypdfium2.PdfObject) -> bool:
    colour = [c_uint() for _ in range(4)]
    return not raw.FPDFPageObj_GetFillColor(path, *map(byref, colour)) or not _is_white(colour)


def _is_white(colour: list[c_uint]) -> bool:
    return all(part.value > 250 for part in colour[:3])


def _height(line: Box) -> float:
    return (line.bottom + line.top) / 2
