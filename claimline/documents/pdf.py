import re
from contextlib import closing
from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from claimline.documents.content import MAX_CHARACTERS, Content, Unreadable, has_words

MAX_PAGES = 10_000

# PDFium crashes when two threads call it, even for different files.
_PDFIUM = Lock()
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe]")


def read_pdf(content: bytes) -> Content:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as pdf:
            return _read_pages(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise Unreadable("it needs a password. Save a copy without one") from None
        raise Unreadable("it is damaged, or not a PDF. Replace it with a whole copy") from None


def _read_pages(pdf: pypdfium2.PdfDocument) -> Content:
    if len(pdf) > MAX_PAGES:
        raise Unreadable(f"it has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it")
    pages: dict[int | None, str] = {}
    scanned, characters = [], 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
            characters += layer.count_chars()
            if characters > MAX_CHARACTERS:
                raise Unreadable(f"it has more than the limit of {MAX_CHARACTERS:,} characters. Split it")
            text = _HYPHEN_AT_LINE_END.sub("", layer.get_text_bounded())
            if has_words(text):
                pages[number] = text
            elif any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
    if not pages:
        raise Unreadable("it is scanned, with no text. Run OCR on it" if scanned else "it holds no text")
    return Content(pages, tuple(scanned))
