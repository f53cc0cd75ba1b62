"""The words of a PDF's page that are blacked out.

A shape's bounds say only that it may hide a word: it may be a frame, clipped, translucent or painted over. So a page
with such words is drawn with and without them. A letter that changes nothing in a dark place is hidden.
"""

import math
from collections.abc import Iterator, Sequence
from ctypes import c_double, c_float, c_int, c_uint, c_void_p, cast
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from claimline.documents.pdf_boxes import Box, annotated

DARK = 100
"""Of 255, in each of red, green and blue."""

_FAINT = 24
_THINNEST = 3
"""In points. A thinner shape is a rule."""
_CELLS, _PIXELS_A_POINT, _LONGEST_SIDE = 400, 2, 3_000
_PAINTING = (
    *(raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_LINE),
    *(raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_FREETEXT),
)


class Span(NamedTuple):
    """A word, as a range of the text layer."""

    characters: range
    box: Box
    is_drawn: bool
    is_dark: bool


def marked_for_redaction(page: pypdfium2.PdfPage) -> list[Box]:
    """Until such a mark is applied, the text is still there, and PDFium draws nothing over it."""
    return list(annotated(page, [raw.FPDF_ANNOT_REDACT]))


def blacked_out(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage, words: Sequence[Span]) -> set[Span]:
    """The words of which a letter or a digit is hidden."""
    covers = _Covers(page)
    if not covers.exist:
        return set()
    hidden = {word for word in words if covers.marks(word.box) and any(map(covers.marks, _centres(layer, word)))}
    owners = {word: _address(raw.FPDFText_GetTextObject(layer, word.characters[0])) for word in words}
    if suspects := {word for word in words if covers.may_hide(word, owners[word])}:
        # A label on a box stays in both pictures. A shadow's twin, which the text layer omits, goes with the shadow.
        staying = set(owners.values()) - {owners[word] for word in suspects}
        pictures = _Pictures(page, [text for address, (_, text) in covers.texts.items() if address not in staying])
        hidden |= {word for word in suspects if pictures.hide(layer, word)}
    return hidden


class _Covers:
    """Where something may hide text. On a coarse grid, so that no word is compared with every shape."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.texts: dict[int | None, tuple[int, Any]] = {}
        """Each text object by its address, with its turn in the order of drawing."""
        self._page = Box(*page.get_bbox())
        shapes = []
        for turn, (each, kind, matrix) in enumerate(_objects(page.raw, pypdfium2.PdfMatrix())):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts[_address(each)] = turn, each
            elif box := self._cover(each, kind, matrix):
                shapes.append((turn, box, kind == raw.FPDF_PAGEOBJ_PATH))
        on_top, marked = list(annotated(page, _PAINTING)), marked_for_redaction(page)
        self.exist = bool(shapes or on_top or marked)
        size = (_CELLS, _CELLS) if self.exist else (0, 0)
        self._last, self._filled, self._marked = np.zeros(size, np.int32), np.zeros(size, bool), np.zeros(size, bool)
        for turn, box, is_path in shapes:
            self._last[self._cells(box)] = turn
            if is_path:
                self._filled[self._cells(box)] = True
        for box in on_top:
            self._last[self._cells(box)] = np.iinfo(np.int32).max
        for box in marked:
            self._marked[self._cells(box, inset=0.5)] = True

    def marks(self, box: Box) -> bool:
        return bool(self._marked[self._cells(box)].any())

    def may_hide(self, word: Span, owner: int | None) -> bool:
        cells, (turn, _) = self._cells(word.box.middle), self.texts.get(owner, (0, None))
        return bool(self._last[cells].max() > turn or (word.is_dark and self._filled[cells].any()))

    def _cover(self, shape: Any, kind: int, matrix: pypdfium2.PdfMatrix) -> Box | None:
        if kind != raw.FPDF_PAGEOBJ_IMAGE and not (kind == raw.FPDF_PAGEOBJ_PATH and _paints_dark(shape, matrix)):
            return None
        bounds = [c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(shape, *bounds)
        box = Box(*matrix.on_rect(*(each.value for each in bounds)))
        is_scan = kind == raw.FPDF_PAGEOBJ_IMAGE and 2 * _area(box) > _area(self._page)
        return box if min(box.right - box.left, box.top - box.bottom) >= _THINNEST and not is_scan else None

    def _cells(self, box: Box, inset: float = 0) -> tuple[slice, slice]:
        def between(low: float, high: float, start: float, end: float) -> slice:
            scale = _CELLS / max(end - start, 1)
            first, last = (
                int(min(_CELLS - 1, max(0, each)))
                for each in ((low - start) * scale + inset, (high - start) * scale - inset)
            )
            return slice(first, max(first, last) + 1)

        page = self._page
        return between(box.bottom, box.top, page.bottom, page.top), between(box.left, box.right, page.left, page.right)


class _Pictures:
    """The page as it is, and without some of its text."""

    def __init__(self, page: pypdfium2.PdfPage, texts: Sequence[Any]) -> None:
        scale = min(_PIXELS_A_POINT, _LONGEST_SIDE / max(*page.get_size(), 1))
        whole = page.render(scale=scale, no_smoothpath=True)
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        bare = page.render(scale=scale, no_smoothpath=True)
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, True)
        self._whole, self._bare, self._positions = whole.to_numpy(), bare.to_numpy(), whole.get_posconv(page)

    def hide(self, layer: pypdfium2.PdfTextPage, word: Span) -> bool:
        if not self._dark(word.box.middle.pixels(self._positions)).any():
            return False
        # A scan's transcription never shows, so only a solid box tells it from light letters on a dark ground.
        least_dark = 0.8 if word.is_drawn else 0.95
        for letter in _letters(layer, word):
            pixels = letter.middle.pixels(self._positions)
            dark = self._dark(pixels)
            if dark.size and dark.mean() >= least_dark:
                change = np.abs(self._whole[pixels][dark].astype(int) - self._bare[pixels][dark])
                if change.max() <= _FAINT:
                    return True
        return False

    def _dark(self, pixels: tuple[slice, slice]) -> NDArray[np.bool_]:
        return np.asarray(self._bare[pixels][..., :3].max(axis=2) <= DARK)


def _objects(parent: Any, matrix: pypdfium2.PdfMatrix, in_form: bool = False) -> Iterator[tuple[Any, int, Any]]:
    """In the order of drawing, each with its kind and the matrix that puts its bounds on the page."""
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if in_form
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for number in range(count(parent)):
        each = get(parent, number)
        if (kind := raw.FPDFPageObj_GetType(each)) == raw.FPDF_PAGEOBJ_FORM:
            yield from _objects(each, _matrix(each).multiply(matrix), in_form=True)
        else:
            yield each, kind, matrix


def _paints_dark(path: Any, matrix: pypdfium2.PdfMatrix) -> bool:
    """With its fill, or with a stroke as broad as a marker pen's."""
    fill, stroke, width = c_int(), c_int(), c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if fill.value and _is_dark(raw.FPDFPageObj_GetFillColor, path):
        return True
    if not (stroke.value and raw.FPDFPageObj_GetStrokeWidth(path, width)):
        return False
    a, b, c, d, *_ = _matrix(path).multiply(matrix).get()
    return width.value * math.sqrt(abs(a * d - b * c)) >= _THINNEST and _is_dark(raw.FPDFPageObj_GetStrokeColor, path)


def _is_dark(colour_of: Any, path: Any) -> bool:
    colour = [c_uint() for _ in range(4)]
    return not colour_of(path, *colour) or all(part.value <= DARK for part in colour[:3])


def _matrix(shape: Any) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(shape, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _letters(layer: pypdfium2.PdfTextPage, word: Span) -> Iterator[Box]:
    left, right, bottom, top = (c_double() for _ in range(4))
    for at in word.characters:
        if chr(min(raw.FPDFText_GetUnicode(layer, at), 0x10FFFF)).isalnum():
            raw.FPDFText_GetCharBox(layer, at, left, right, bottom, top)
            box = Box(left.value, bottom.value, right.value, top.value)
            loose = Box(*layer.get_charbox(at, loose=True))
            # An "l" fills its own outline like a black box, and a scan's transcription may have no outlines.
            yield Box(loose.left, box.bottom, loose.right, box.top) if _area(box) > 0.1 else loose


def _centres(layer: pypdfium2.PdfTextPage, word: Span) -> Iterator[Box]:
    for letter in _letters(layer, word):
        x, y = (letter.left + letter.right) / 2, (letter.bottom + letter.top) / 2
        yield Box(x, y, x, y)


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.top - box.bottom)


def _address(pointer: Any) -> int | None:
    return cast(pointer, c_void_p).value
