import io

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.documents import ocr
from claimline.documents.content import Kind, Unreadable
from claimline.documents.pdf import read_pdf
from pdf_files import SCAN, at, drawn, pdf

FILLER = "The harbour office keeps a log of every boat that comes in or goes out."
needs_tesseract = pytest.mark.skipif(not ocr.is_installed(), reason="Tesseract is not installed")


def lines(x, y, *texts):
    return "".join(at(x, y - 12 * number, text) for number, text in enumerate(texts))


def row(y, *cells):
    return "".join(at(72 + 130 * column, y, cell) for column, cell in enumerate(cells) if cell)


def texts(*pages):
    return [segment.text for segment in read_pdf(drawn(*pages)).segments]


def scan_of(content):
    file = io.BytesIO()
    pypdfium2.PdfDocument(content)[0].render(scale=3).to_pil().convert("L").save(file, "PDF", resolution=216)
    return file.getvalue()


@pytest.mark.parametrize(
    ("before", "mark", "after", "note", "read"),
    [
        ("A berth costs $75", "3", " a week.", "", "A berth costs $75 a week."),
        ("It rose in 2019.", "12", " Then it fell.", "", "It rose in 2019."),
        ("The dam holds 10", "9", " litres.", "", "The dam holds 10^9 litres."),
        ("The cube holds 5", "3", " dice.", "", "The cube holds 5^3 dice."),
        ("The crew numbers 10", "2", " in all.", "2 With the cook.", "The crew numbers 10 in all."),
        ("The park covers 4 km", "2", " of land.", "", "The park covers 4 km² of land."),
        ("It opened on the 4", "th", " of May.", "", "It opened on the 4th of May."),
    ],
)
def test_raised_text_never_joins_a_number(before, mark, after, note, read):
    x = 72 + 6 * len(before)
    page = at(72, 700, before) + at(x + 3.6 * len(mark), 700, after) + at(x, 704, mark, 6) + at(72, 688, FILLER)
    assert texts(page + at(72, 60, note, 8))[0] == read


def test_a_sentence_crosses_a_page_without_heads_numbers_or_footnotes():
    def page(number, body):
        return at(72, 760, f"Harbour report, sheet {number + 40}") + body + at(300, 30, f"- {number} -")

    first = lines(72, 130, FILLER, "After a long search of the whole coast, the divers did not") + at(
        72, 70, "1 Paid.", 7
    )
    content = read_pdf(drawn(page(1, first), page(2, lines(72, 720, "find the wreck. They left."))))
    assert [(each.text, each.place) for each in content.segments[1:]] == [
        ("After a long search of the whole coast, the divers did not find the wreck.", "page 1"),
        ("They left.", "page 2"),
        ("1 Paid.", "page 1"),
    ]
    assert [each.source for each in content.documents("a.pdf")] == ["a.pdf, page 1", "a.pdf, page 2"]


def test_sentences_that_differ_only_in_a_number_are_no_running_heads():
    pages = [at(72, 740, f"Pier {number} is shut.") + at(72, 600, FILLER) for number in (1, 2)]
    assert texts(*pages) == ["Pier 1 is shut.", FILLER, "Pier 2 is shut.", FILLER]


def test_columns_are_read_one_after_the_other_however_they_were_drawn():
    left = ["The council met in May and", "voted that the old pier on", "the east side should not be"]
    right = ["sold to the ferry company at", "any price. It met again in", "the first week of June."]
    page = "".join(at(72, 700 - 12 * n, left[n]) + at(320, 700 - 12 * n, right[n]) for n in range(3))
    assert texts(at(200, 730, "Pier news", 18) + page) == [
        "Pier news",
        "The council met in May and voted that the old pier on the east side should not be sold to the ferry company at any price.",  # noqa: E501
        "It met again in the first week of June.",
    ]


def test_a_table_keeps_its_caption_and_names_through_gaps_wraps_and_pages():
    header = ("Pier", "Boats", "Fees")
    first = at(72, 200, "Table 2. Use of the piers") + row(180, *header) + row(162, "North", "120", "$4")
    first += row(144, "Old east", "", "$9") + row(133, "landing")
    content = read_pdf(drawn(first, row(740, *header) + row(722, "South", "7", "$1") + at(72, 600, FILLER)))
    assert [(each.text, each.page) for each in content.segments if each.kind is Kind.ROW] == [
        ("Table 2; Use of the piers — Pier: North, Boats: 120, Fees: $4.", 1),
        ("Table 2; Use of the piers — Pier: Old east landing, Fees: $9.", 1),
        ("Table 2; Use of the piers — Pier: South, Boats: 7, Fees: $1.", 2),
    ]


@given(st.lists(st.lists(st.integers(0, 999), min_size=2, max_size=2), min_size=1, max_size=6), st.randoms())
def test_each_figure_stays_under_its_name_in_any_order_of_drawing(figures, random):
    grid = [["Pier", "Boats", "Crew"], *([f"Pier {'ABCDEF'[n]}", *map(str, pair)] for n, pair in enumerate(figures))]
    cells = [
        at(72 if not column else 150 * column + 150 - 6 * len(cell), 600 - 16 * n, cell)
        for n, each in enumerate(grid)
        for column, cell in enumerate(each)
    ]
    random.shuffle(cells)
    assert texts("".join(cells)) == [f"Pier: {name}, Boats: {boats}, Crew: {crew}." for name, boats, crew in grid[1:]]


@pytest.mark.parametrize(
    ("broken", "read"),
    [
        ("reno-vation", "renovation"),
        ("re-covered", "re-covered"),
        ("re-ported", "reported"),
        ("long-term", "long-term"),
        ("Kestre-ville", "Kestreville"),
        ("anti-Covid", "anti-Covid"),
        ("10-year", "10-year"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_is_the_writer_s(broken, read):
    start, rest = broken.split("-")
    assert texts(lines(72, 700, f"They spoke of the {start}-", f"{rest} plan.")) == [f"They spoke of the {read} plan."]


def test_hidden_and_struck_out_text_is_left_out_and_underlined_text_is_not():
    page = at(72, 700, "The fare is $3 $4 now.") + "0.5 w 144 703 m 156 703 l S 162 698 m 174 698 l S "
    page += at(72, 680, "White.", style="1 g") + at(72, 660, "Undrawn.", style="3 Tr") + at(700, 640, "Outside.")
    page += "0 0 1 rg 60 590 200 30 re f " + at(72, 600, "White on blue.", style="1 g")
    assert texts(page) == ["The fare is $4 now.", "White on blue."]


def test_line_numbers_are_no_part_of_a_transcript():
    said = ["MS. VALE: We have never", *["and truly never"] * 9, "raised the toll."]
    page = "".join(at(40, 600 - 24 * n, str(n + 1)) + at(90, 600 - 24 * n, text) for n, text in enumerate(said))
    (segment,) = read_pdf(drawn(page)).segments
    assert (segment.speaker, segment.text) == ("MS. VALE", " ".join(said).removeprefix("MS. VALE: "))


@needs_tesseract
def test_a_scan_is_read_by_ocr_and_says_so():
    content = read_pdf(scan_of(pdf(FILLER)))
    assert [(each.text, each.place) for each in content.segments] == [(FILLER, "page 1 (OCR)")]
    assert "read by OCR" in content.notices[0] and not content.left_out


def test_without_tesseract_a_scan_is_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert "without its scanned pages (2)" in read_pdf(pdf("First page.", SCAN)).left_out[0]
    with pytest.raises(Unreadable, match="install Tesseract"):
        read_pdf(pdf(SCAN))


@pytest.mark.parametrize(
    ("limit", "pages", "message"),
    [
        ("pdf.MAX_PAGES", ["One.", "Two."], "2 pages"),
        ("content.MAX_CHARACTERS", ["One."], "characters"),
        ("pdf.MAX_SCANNED_PAGES", [SCAN, SCAN], "1 scanned pages"),
    ],
)
def test_a_pdf_past_a_limit_is_refused(monkeypatch, limit, pages, message):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(f"claimline.documents.{limit}", 1)
    with pytest.raises(Unreadable, match=message):
        read_pdf(pdf(*pages))
