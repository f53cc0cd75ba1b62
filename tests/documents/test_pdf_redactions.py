import time

import pypdfium2
import pytest

from claimline.documents import ocr
from claimline.documents.pdf import read_pdf
from pdf_files import at, drawn

SAID, REDACTED = "We paid Ann Roe $400 in May.", "We paid [redacted] $400 in May."
LINE, WHITE = at(72, 700, SAID), at(72, 700, SAID, style="1 g")
BOX, BANNER = "119 697 44 12 re f ", "60 690 300 30 re f "
RECT = "/Rect [119 697 163 709]"
QUADS = f"{RECT} /QuadPoints [119 709 163 709 119 697 163 697]"
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff> EI Q "


def read(page, annotation="", entries="", form=""):
    entries += f"/Annots [<< /Subtype {annotation} >>]" if annotation else ""
    return " ".join(each.text for each in read_pdf(drawn(page, entries=entries, form=form)).segments)


@pytest.mark.parametrize(
    "page",
    [
        LINE + BOX,
        BOX + LINE,
        f"{LINE} 0 0 0 1 k {BOX}",
        f"{LINE} 119 697 44 12 re 300 100 50 12 re f",
        f"{LINE} 119 697 m 163 697 l 164 709 l 119 709 l f",
        f"{LINE} 119 699.5 44 5 re f",
        f"{LINE} 12 w 119 703 m 163 703 l S",
        f"{LINE} q 44 0 0 12 119 697 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q",
        f"q 0 0 1 rg {BANNER} Q {WHITE} {BOX}",
        SCAN + at(72, 700, SAID, style="3 Tr") + BOX,
        LINE + "0 0 4 4 re f " * 3_000 + BOX,
    ],
    ids=range(11),
)
def test_text_under_a_black_box_leaves_a_gap(page):
    assert read(page) == REDACTED


@pytest.mark.parametrize(
    "annotation",
    [f"/Redact {RECT}", f"/Redact {QUADS}", f"/Square {RECT} /IC [0 0 0]", f"/Highlight {QUADS} /C [0 0 0]"],
)
def test_an_annotation_redacts(annotation):
    assert read(LINE, annotation) == REDACTED


def test_a_box_is_found_in_a_form_and_on_a_turned_and_cropped_page():
    assert read(f"{LINE} 2 0 0 2 100 0 cm /X Do", form="9.5 348.5 22 6 re f") == REDACTED
    assert read(f"/X Do {BOX}", form=LINE) == REDACTED
    assert read(LINE + BOX, entries="/Rotate 90 /CropBox [50 400 400 750]") == REDACTED


def test_a_label_on_the_box_is_read_and_what_lies_under_it_is_not():
    text = read(LINE + BOX + at(122, 700, "(b)(6)", style="1 g"))
    assert ("(b)(6)" in text, "Ann" in text, "Roe" in text) == (True, False, False)


def test_a_figure_that_is_partly_hidden_goes_whole_and_a_full_stop_stays():
    assert read(f"{LINE} 180 697 12 12 re 215 697 26 12 re f") == "We paid Ann Roe [redacted] in [redacted]."


@pytest.mark.parametrize(
    ("page", "annotation"),
    [
        (BANNER + WHITE, ""),
        (BANNER + at(72, 700, SAID, style="1 0 0 rg"), ""),
        (BANNER + at(72.3, 699.7, SAID) + WHITE, ""),
        (f"{BANNER}{WHITE} 58 688 304 34 re 60 690 300 30 re f*", ""),
        (f"{BANNER} q 1 g 65 694 200 20 re f Q {LINE}", ""),
        (f"q 1 1 0 rg {BOX} Q {LINE}", ""),
        (f"{LINE} /Half gs {BOX}", ""),
        (f"{LINE} 0 0 9 9 re W n {BOX}", ""),
        (f"{LINE} 72 698 170 1 re f 72 691 170 8 re f 119 696 44 14 re S", ""),
        (LINE, f"/Highlight {QUADS} /C [1 1 0]"),
        (LINE, f"/Square {RECT} /C [0 0 0]"),
        (BANNER + WHITE, f"/Square {RECT} /C [1 0 0]"),
    ],
    ids=range(12),
)
def test_text_that_shows_is_read(page, annotation):
    assert read(page, annotation) == SAID


@pytest.mark.parametrize("font", ["Helvetica", "Helvetica-Bold", "Times-Roman"])
def test_thin_letters_that_are_cut_out_of_a_dark_fill_are_no_black_boxes(font):
    said = "The mill will employ 41 people in Illinois."
    page = f"q {at(72, 700, said, 24, style='7 Tr').replace('q ', '').replace(' Q', '')} 0 0 .3 rg 60 690 500 40 re f Q"
    assert [each.text for each in read_pdf(drawn(page, font=font)).segments] == [said]


def test_an_ordinary_page_is_not_drawn(monkeypatch):
    monkeypatch.delattr(pypdfium2.PdfPage, "render")
    page = f"{BANNER}{WHITE} q 0.9 g 60 590 300 30 re f Q {at(72, 600, SAID)} 72 598 170 1 re f"
    assert read(page) == f"{SAID} {SAID}"


def test_thousands_of_boxes_and_words_are_read_in_seconds():
    places = [(20 + 14 * column, 20 + 9 * row) for row in range(80) for column in range(40)]
    page = "".join(at(x, y, "Roe", 6) + f"{x - 1} {y - 2} 13 8 re f " for x, y in places)
    started = time.process_time()
    assert "Roe" not in read(page)
    assert time.process_time() - started < 5


@pytest.mark.skipif(not ocr.is_installed(), reason="Tesseract is not installed")
def test_ocr_does_not_read_what_is_marked_for_redaction():
    page = at(72, 700, SAID) + at(72, 680, "The harbour office keeps a log of every boat.")
    document = pypdfium2.PdfDocument(drawn(page, entries=f"/Annots [<< /Subtype /Redact {RECT} >>]"))
    words = {word.text for word in ocr.recognised_words(document[0])}
    assert "harbour" in words and not {"Ann", "Roe"} & words
