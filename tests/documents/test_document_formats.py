import csv
import datetime
import gzip
import io
import time
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from claimline.documents.content import Kind
from claimline.documents.reader import SUFFIXES, read_document, read_upload
from claimline.errors import InputError
from claimline.methods.reading.outlines import outline_of
from pdf_files import pdf

HEAD = "<!DOCTYPE html><html><head><meta charset={}><title>Home</title></head><body>"
HOSTILE = "It prints <script> and </s> beside {braces} and =HYPERLINK(1)."
FERRY = "The ferry carries two hundred people a day to the island, says the harbour office."


def read(suffix, content):
    return read_upload(content.encode() if isinstance(content, str) else content, f"file{suffix}")


def texts(suffix, content):
    return [segment.text for segment in read(suffix, content).segments]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for xml in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    return saved(document)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def subrip(*cues):
    return "".join(f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n\n" for n, cue in enumerate(cues))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_plain_text_keeps_its_own_characters_and_is_placed_by_line(newline):
    text = "Ferry report\n\nCapt. Roe re-\nsigned on  Monday. The fare\nis $4² now.\n\n- It is late.\n"
    content = read(".txt", text.replace("\n", newline))
    assert [(each.kind, each.text.replace(newline, "|"), each.place) for each in content.segments] == [
        (Kind.HEADING, "Ferry report", "line 1"),
        (Kind.SENTENCE, "Capt. Roe re-|signed on  Monday.", "line 3"),
        (Kind.SENTENCE, "The fare|is $4² now.", "line 4"),
        (Kind.SENTENCE, "It is late.", "line 7"),
    ]
    assert [line.text for line in outline_of(content.documents("a")[0].text).lines] == [
        *(content.title, "Capt. Roe re-signed on Monday.", "The fare is $4 now.", "It is late.")
    ]


@given(
    st.lists(st.sampled_from(["Ann", "rode", "40", ".", "Dr.", ":", " ", " ", "  ", "\n", "\r\n", "\n\n", "- ", "é"]))
)
def test_every_sentence_of_plain_text_is_found_in_it_on_its_line(pieces):
    text = "".join(["It began. ", *pieces])
    for each in read(".txt", text).segments:
        if each.kind is not Kind.ROW:
            line = int(each.place.removeprefix("line "))
            assert each.text in text and each.text.splitlines()[0] in text.splitlines()[line - 1]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_a_transcript_s_speakers_are_kept_apart(suffix):
    text = "MS. VALE (Mayor): We built a pier. One thing: it is long.\nROE: It is not.\n\nIt is short."
    assert [(each.speaker, each.text) for each in read(suffix, text).segments] == [
        *(("MS. VALE", "We built a pier."), ("MS. VALE", "One thing: it is long.")),
        *(("ROE", "It is not."), ("ROE", "It is short.")),
    ]


def test_a_label_in_an_article_is_no_speaker():
    paragraphs = ["NOTE: Fares change in May.", FERRY, "Port Vale: The fare is $4.", FERRY]
    segments = read(".txt", "\n\n".join(paragraphs)).segments
    assert [(each.speaker, each.text) for each in segments] == [(None, each) for each in paragraphs]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (
            ".txt",
            "Piers\n\nPier       Boats   Fee\n---------  -----   ---\nOld east     120     4\nNorth          7     9",
        ),
        (".txt", "Piers\n\nPier\tBoats\tFee\nOld east\t120\t4\nNorth\t7\t9"),
        (".md", "# Piers\n\n| Pier | Boats | Fee |\n|-|-|-|\n| Old east | 120 | 4 |\n| North | 7 | 9 |"),
        (".csv", "Piers;;\n\nPier;Boats;Fee\nOld east;120;4\n;;\nNorth;7;9\n"),
        (".tsv", "Piers\nPier\tBoats\tFee\nOld east\t120\t4\nNorth\t7\t9\n"),
        (
            ".html",
            "<table><caption>Piers</caption><tr><td>Pier<td>Boats<td>Fee<tr><td>Old east<td>120<sup>a</sup><td>4"
            "<tr><td>North<td>7<td>9</table>",
        ),
    ],
)
def test_a_row_keeps_its_column_names_and_its_caption(suffix, content):
    assert [each.text for each in read(suffix, content).segments if each.kind is Kind.ROW] == [
        *("Piers — Pier: Old east, Boats: 120, Fee: 4.", "Piers — Pier: North, Boats: 7, Fee: 9.")
    ]


def test_merged_cells_name_every_row_and_column_that_they_cover():
    table = (
        "<table><tr><th rowspan=2>Port<th colspan=2>Boats<tr><th>2023<th>2024"
        "<tr><td rowspan=2>Vale<td>1<td>2<tr><td>3<td>4</table>"
        "<table><tr><th>Built<td>1890<tr><th>Owner<td>The town</table>"
    )
    assert texts(".html", table) == [
        *("Port: Vale, Boats 2023: 1, Boats 2024: 2.", "Port: Vale, Boats 2023: 3, Boats 2024: 4."),
        *("Built: 1890.", "Owner: The town."),
    ]


@given(
    st.lists(st.lists(st.integers(0, 999), min_size=40, max_size=40), min_size=1, max_size=3), st.sampled_from(",;\t")
)
def test_the_reader_of_verdicts_gets_each_figure_of_a_wide_table_with_its_row_and_column(figures, separator):
    file = io.StringIO()
    names = [f"Est. size {'ab' * (at + 1)}" for at in range(40)]
    csv.writer(file, delimiter=separator).writerows([["Pier", *names], *([f"P{n}", *r] for n, r in enumerate(figures))])
    lines = [line.text for line in outline_of(read(".csv", file.getvalue()).documents("a")[0].text).lines]
    for number, row in enumerate(figures):
        own = " ".join(line[:-1] + "," for line in lines if line.startswith(f"Pier: P{number},"))
        assert all(f" {name}: {figure}," in own for name, figure in zip(names, row, strict=True))


def test_a_name_above_others_stands_for_the_empty_cells_on_its_right():
    text = "Port,2023,,2024,\nName,Boats,Fee,Boats,Fee\nVale,1,2,3,4\n"
    assert texts(".csv", text) == ["Port Name: Vale, 2023 Boats: 1, 2023 Fee: 2, 2024 Boats: 3, 2024 Fee: 4."]


def test_notes_above_a_header_name_no_column():
    text = "Drawn,up,by hand,\nin,May,,\nPier,Boats,Fee,Crew\nVale,1,2,3\n"
    assert texts(".csv", text)[-1].endswith("Pier: Vale, Boats: 1, Fee: 2, Crew: 3.")


def test_a_row_that_an_unquoted_comma_splits_is_named_and_left_out():
    content = read(".csv", "Pier,Boats\nNorth,4,000\nSouth,7\n")
    assert [each.text for each in content.segments] == ["Pier: South, Boats: 7."]
    assert "more cells than its header (2)" in content.left_out[0]


def test_markdown_loses_its_marks_comments_and_front_matter():
    text = (
        "---\ntitle: Draft\nriders: 900\n---\n# Ferry\nIt carries ~~900~~ **200**[^a]\n[people](report.html)."
        "<!-- Or 800. -->\n\n<div hidden>700</div>\n\n- red\n\n[^a]: In May."
    )
    assert [(each.text, each.place) for each in read(".md", text).segments] == [
        *(("Ferry", "Ferry"), ("It carries 200 people.", "Ferry, paragraph 1")),
        *(("red", "Ferry, paragraph 2"), ("In May.", "Ferry, paragraph 3")),
    ]


def test_a_page_gives_its_article_without_menus_or_scripts():
    paragraphs = [f"Ferry number {number} carries two hundred people a day to the island." for number in range(8)]
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    page = f"<html><body><nav><a href=/>Home</a></nav><script>x()</script><article><h1>Ferries</h1>{body}</article>"
    assert texts(".html", f"{page}<footer><h2>About</h2>All rights reserved</footer>") == ["Ferries", *paragraphs]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$75<sup>3</sup>", "$75"),
        ("75<sup>1, 2</sup>", "75"),
        ("5³", "5^3"),
        ('10<sup><a href="#n">2</a></sup>', "10"),
        ('75<a href="#fn2">2</a>', "75"),
        ('$75<span class="up">2</span>', "$75"),
        ("10<sup>9</sup>", "10^9"),
        ("10⁹", "10^9"),
        ("3<sup>&minus;4</sup>", "3^-4"),
        ("5 m<sup>3</sup> of CO<sub>2</sub>", "5 m³ of CO2"),
        ("3<sup>1</sup>/<sub>2</sub>", "3 1/2"),
        ("<del>9</del><s>8</s><ins>7</ins>", "7"),
        ('<b style="DISPLAY: none !important">9</b><b hidden>8</b>7<!-- 6 -->', "7"),
        ('<b class="was">9</b>7', "7"),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(written, shown):
    style = "<style>p .was { text-decoration: red line-through } .up { vertical-align: super }</style>"
    assert texts(".html", f"{style}<p>It holds {written} now.</p><p>{FERRY}</p>") == [f"It holds {shown} now.", FERRY]


@pytest.mark.parametrize(
    ("start", "encoding"),
    [("", "utf-8"), ("", "utf-16"), (HEAD, "utf-8"), (HEAD, "utf-8-sig"), (HEAD, "cp1252")],
)
def test_a_page_or_a_fragment_is_read_in_its_encoding(start, encoding):
    text = "The café\u2019s ferry carries 200 people for £5."
    assert texts(".html", f"{start.format(encoding)}<p>{text}</p>".encode(encoding)) == [text]


def test_markup_in_a_sentence_stays_text():
    escaped = HOSTILE.replace("<", "&lt;")
    files = {
        ".txt": HOSTILE,
        ".md": HOSTILE,
        ".html": f"<p>{escaped}",
        ".pdf": pdf(HOSTILE),
        ".docx": word(run(escaped)),
    }
    assert [texts(suffix, content) for suffix, content in files.items()] == [[HOSTILE]] * len(files)


def test_a_word_document_reads_with_its_changes_accepted():
    changed = f"<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:ins>{run('4')}</w:ins>"
    unseen = f"{run('8', '<w:strike/>')}{run('7', '<w:vanish/>')}<w:moveFrom>{run('6')}</w:moveFrom>"
    mark = run("2", '<w:vertAlign w:val="superscript"/>')
    first = f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('The fare is $')}{changed}{unseen}{mark}"
    assert texts(".docx", word(first, run(" a day.", '<w:strike w:val="0"/>'))) == ["The fare is $4 a day."]


def test_a_word_table_stands_under_its_heading_and_a_comment_is_left_out():
    document = docx.Document()
    document.add_comment(document.add_heading("Piers").runs, "Check this.")
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Port", "Boats", "Vale", "1", "", "2"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert [(each.text, each.place) for each in read(".docx", saved(document)).segments] == [
        ("Piers", "Piers"),
        ("Piers — Port: Vale, Boats: 1.", "Piers, table 1, row 2"),
        ("Piers — Port: Vale, Boats: 2.", "Piers, table 1, row 3"),
    ]


def test_a_workbook_reads_as_the_user_sees_it():
    book = workbook(
        ["Source:", "The harbour office"],
        ["Pier", "Full", "Fee", "Opened", "Secret", "Was"],
        ["North", 0.125, 4500, datetime.date(2020, 5, 4), 1, 2],
        ["Hidden", 1, 1],
        [],
        ["Crews"],
        ["Boat", "Hands"],
        ["Tern", 6],
    )
    sheet = book.active
    sheet["B3"].number_format, sheet["C3"].number_format, sheet["F3"].font = "0.0%", '"$"#,##0', Font(strike=True)
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["E"].hidden = True
    book.create_sheet("Drafts").append(["A draft."])
    book["Drafts"].sheet_state = "hidden"
    assert [
        (each.text, each.place) for each in read(".xlsx", saved(book)).segments if each.kind is not Kind.HEADING
    ] == [
        ("Source: The harbour office — Pier: North, Full: 12.5%, Fee: $4,500, Opened: 2020-05-04.", "Sheet!A3:D3"),
        ("Crews", "Sheet!A6"),
        ("Crews — Boat: Tern, Hands: 6.", "Sheet!A8:B8"),
    ]


def test_cues_join_into_sentences_with_speaker_and_time_apart():
    cues = "{\\an8}VALE: <i>We have not...</i>", "...sold it. [applause] We\nkept", "450.", "- Why?\n- ROE: It is old."
    assert [(each.place, each.speaker, each.text) for each in read(".srt", subrip(*cues)).segments] == [
        *(("00:00:00", "VALE", "We have not sold it."), ("00:00:01", "VALE", "We kept 450.")),
        *(("00:00:03", None, "Why?"), ("00:00:03", "ROE", "It is old.")),
    ]


def test_webvtt_loses_its_notes_and_the_lines_that_roll_up():
    text = (
        "WEBVTT\n\nNOTE It is 900.\n\n"
        "first\n01:00:01.000 --> 01:00:03.000 align:start\n<v.loud\xa0Ann Vale>Fish &amp; chips\n\n"
        "01:00:03.000 --> 01:00:05.000\nFish &amp; chips\ncost <01:00:04.000><c>$4.</c> <v Roe>No.</v>\n"
    )
    assert [(each.place, each.speaker, each.text) for each in read(".vtt", text).segments] == [
        *(("01:00:01", "Ann Vale", "Fish & chips cost $4."), ("01:00:03", "Roe", "No."))
    ]


@given(st.lists(st.booleans(), min_size=15, max_size=15))
def test_a_sentence_is_the_same_wherever_its_cues_end(cuts):
    cues = "".join(each + ("|" if cut else " ") for each, cut in zip(FERRY.split(), cuts, strict=True))
    assert texts(".srt", subrip(*filter(None, cues.strip().split("|")))) == [FERRY]


SOUND = {
    ".pdf": pdf("The ferry is red."),
    ".xlsx": saved(workbook(["Pier", "Boats"], ["North", 4])),
    ".srt": subrip("It is red.", "It is late.").encode(),
    ".vtt": b"WEBVTT\n\n00:01.000 --> 00:03.000\n<v A>It is red.\n",
}


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".csv", *SOUND])
@given(
    noise=st.binary(max_size=9) | st.text('<>|"\t\n ,²-:.a1\ufdd0', max_size=30).map(str.encode), at=st.integers(0, 700)
)
def test_any_bytes_give_storable_text_or_a_cause(suffix, noise, at):
    sound = SOUND.get(suffix, b"<p>The *ferry* is &#xd800; red.</p>\n")
    at %= len(sound)
    try:
        segments = read(suffix, sound[:at] + noise + sound[at + len(noise) :]).segments
    except InputError as error:
        assert str(error).startswith(f"file{suffix} cannot be read: it")
    else:
        assert segments and all((each.text + each.place).encode() and each.as_evidence.strip() for each in segments)


def packed(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", " " * size)
    return file.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".docx", packed(2 << 20), "unpacks to more than the limit of 1 MiB"),
        (".xlsx", packed(2 << 20), "unpacks to more than the limit of 1 MiB"),
        (".docx", packed(1), "is not a Word document"),
        (".xlsx", b"Pier,Boats", "is not an Excel workbook"),
        (".xlsx", saved(workbook(range(101))), "limit of 100 cells"),
        (".csv", "1," * 101, "limit of 100 cells"),
        (".html", "<table><tr>" + "<td colspan=99>1" * 2, "limit of 100 cells"),
        (".html", "<div>" * 3_000 + "Deep.", "nested too deeply"),
        (".html", gzip.compress(b"<p>The ferry carries 200 people.</p>"), "packed"),
        (".csv", 'Pier,Boats\n"North,4\nSouth,7\n', "row 2: a quoted cell does not close"),
        (".csv", 'Pier,Boats\n"North,4\nSouth",7\n', "opens a quote in row 2"),
        (".srt", "It is red.", "not in the SubRip format"),
        (".vtt", "café".encode("cp1252"), "Save it as UTF-8"),
        (".txt", "\n" * 500_001, "500,000 lines"),
        (".odt", "It is red.", ", ".join(SUFFIXES)),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(monkeypatch, suffix, content, message):
    monkeypatch.setattr("claimline.documents.office.MAX_XML_MEBIBYTES", 1)
    monkeypatch.setattr("claimline.documents.content.MAX_CELLS", 100)
    with pytest.raises(InputError, match=message):
        read(suffix, content)


def test_a_folder_is_no_document(tmp_path):
    with pytest.raises(InputError, match="not an ordinary file"):
        read_document(tmp_path)


@pytest.mark.parametrize("unit", ["a", "a ", "a\n", "a  1\n", "A: b.\n", "²", "a-\n"])
def test_awkward_text_is_read_in_seconds_and_in_short_sentences(unit):
    started = time.process_time()
    assert max(map(len, texts(".txt", "A" + unit * (40_000 // len(unit))))) <= 2_000
    assert time.process_time() - started < 5
