import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from claimline.documents import ocr
from claimline.documents.blocks import Block, Paragraph, Place, Table
from claimline.documents.content import Content, Unreadable, has_words, require_few_characters
from claimline.documents.hyphens import Hyphenation
from claimline.documents.layout.furniture import Page, without_furniture
from claimline.documents.layout.lines import Line
from claimline.documents.layout.pages import Word, columns_of
from claimline.documents.layout.paragraphs import (
    bullet_length,
    headings_among,
    joined_across_columns,
    paragraphs_and_tables,
)
from claimline.documents.pdf_words import visible_words
from claimline.documents.segments import content_of
from claimline.documents.superscripts import note_numbers, settled

MAX_PAGES = 10_000
MAX_SCANNED_PAGES = 200

# PDFium crashes when two threads call it, even for different files.
_PDFIUM = Lock()
_PAGES_NAMED = 10
_STAMP_CHARACTERS = 40
"""A scan may have a page number or a stamp as text."""
_NOTE = re.compile(r"(\d{1,3})[.)]? ")


@dataclass
class _Reading:
    pages: list[Page] = field(default_factory=list)
    recognised: list[int] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    remedy: str = "Run OCR on it"


def read_pdf(content: bytes, *, with_ocr: bool = True) -> Content:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as pdf:
            reading, title = _read_pages(pdf, with_ocr), _title(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise Unreadable("it needs a password. Save a copy without one") from None
        raise Unreadable("it is damaged, or not a PDF. Replace it with a whole copy") from None
    if reading.unread and not reading.pages:
        raise Unreadable(f"it is scanned, with no text. {reading.remedy}")
    left_out = f"is read without its scanned pages ({_listed(reading.unread)}). {reading.remedy}"
    notice = f"has scanned pages ({_listed(reading.recognised)}) that are read by OCR. Compare what is cited with them"
    return replace(
        content_of(list(_blocks(without_furniture(reading.pages))), title),
        left_out=(left_out,) * bool(reading.unread),
        notices=(notice,) * bool(reading.recognised),
    )


def _read_pages(pdf: pypdfium2.PdfDocument, with_ocr: bool) -> _Reading:
    scans, reading, columns = _scans(pdf), _Reading(), count()
    if with_ocr and not ocr.is_installed():
        with_ocr, reading.remedy = False, "Run OCR on it, or install Tesseract"
    elif with_ocr and len(scans) > MAX_SCANNED_PAGES:
        with_ocr, reading.remedy = False, f"Run OCR on it, or split it: the limit is {MAX_SCANNED_PAGES} scanned pages"
    elif with_ocr:
        reading.remedy = "Tesseract finds no clear text there. Run OCR on a better scan"
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
            groups, place = visible_words(page, layer), Place(f"page {number}", number)
            if with_ocr and number in scans and len(found := ocr.recognised_words(page)) > 2 * sum(map(len, groups)):
                groups, place = [found], Place(f"page {number} (OCR)", number)
                reading.recognised.append(number)
            if any(has_words(word.text) for words in groups for word in words):
                lines = [line for words in groups for line in _lines(words, place, columns)]
                reading.pages.append(Page(number, page.get_height(), lines))
            elif number in scans:
                reading.unread.append(number)
    return reading


def _scans(pdf: pypdfium2.PdfDocument) -> set[int]:
    """The pages with a picture and next to no text. This quick pass also refuses a file that is too long."""
    if len(pdf) > MAX_PAGES:
        raise Unreadable(f"it has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it")
    scans, characters = set(), 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
            characters += layer.count_chars()
            require_few_characters(characters)
            if layer.count_chars() <= _STAMP_CHARACTERS and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                scans.add(number)
    return scans


def _title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        return str(pdf.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _lines(words: Iterable[Word], place: Place, columns: Iterator[int]) -> list[Line]:
    lines = []
    for column in columns_of(words, place):
        number = next(columns)
        lines += [replace(line, column=number) for line in column]
    size = sorted(line.size for line in lines)[len(lines) // 2]
    small = {found[1] for line in lines if line.size < 0.95 * size and (found := _NOTE.match(line.text))}
    notes = note_numbers((line.text for line in lines), small)
    return [line for each in lines if (line := _settled(each, notes)).fragments]


def _settled(line: Line, notes: set[str]) -> Line:
    fragments = (each._replace(text=" ".join(settled(each.text, notes).split())) for each in line.fragments)
    return replace(line, fragments=[fragment for fragment in fragments if fragment.text])


def _blocks(lines: Sequence[Line]) -> Iterator[Block]:
    hyphenation = Hyphenation(line.text for line in lines)
    blocks = joined_across_columns(paragraphs_and_tables(lines, _pitch(lines)))
    for block, is_heading in zip(blocks, headings_among(blocks), strict=True):
        if isinstance(block, Table):
            yield block
            continue
        texts = [line.text for line in block]
        texts[0] = texts[0][bullet_length(texts[0]) :]
        texts = [*map(hyphenation.joined, texts, texts[1:]), texts[-1]]
        places, offset = [], 0
        for text, line in zip(texts, block, strict=True):
            places.append((offset, line.place))
            offset += len(text)
        yield Paragraph("".join(texts), is_heading, places)


def _pitch(lines: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph, which is less than most others."""
    gaps = ((below.baseline - above.baseline) / above.size for above, below in pairwise(lines))
    usual = sorted(gap for gap in gaps if 1 <= gap <= 2.6)
    return usual[len(usual) // 4] if usual else 1.2


def _listed(pages: Sequence[int]) -> str:
    return ", ".join(map(str, pages[:_PAGES_NAMED])) + ", …" * (len(pages) > _PAGES_NAMED)
