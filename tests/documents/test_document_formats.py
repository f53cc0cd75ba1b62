import gzip
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.documents.content import Unreadable
from claimline.documents.html import read_html
from claimline.documents.pdf import read_pdf
from claimline.documents.plain import read_markdown, read_plain
from claimline.records import Document
from claimline.search import passages
from claimline.search.keywords import keywords
from claimline.search.live.queries import queries
from claimline.text.sentences import split_sentences
from pdf_files import SCAN, pdf

HEAD = "<!DOCTYPE html><html><head><meta charset={}><title>Home</title></head><body>"
HOSTILE = "It prints <script> and </s> beside {braces} and =HYPERLINK(1)."


def sentences(content):
    return split_sentences(content.pages[None])


def test_markdown_loses_its_marks_and_keeps_its_blocks_apart():
    text = (
        "# Ferry\nIt carries **200**\n[people](report.html).\n\n- red\n- slow\n\n| year | riders |\n|-|-|\n| 2020 | 5 |"
    )
    assert sentences(read_markdown(text.encode())) == [
        *("Ferry", "It carries 200 people.", "red", "slow", "year | riders |", "2020 | 5 |")
    ]


def test_a_page_gives_its_article_without_menus_or_scripts():
    paragraphs = [f"Ferry number {number} carries two hundred people a day to the island." for number in range(8)]
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    page = f"<html><body><nav><a href=/>Home</a></nav><script>x()</script><article><h1>Ferries</h1>{body}</article>"
    assert sentences(read_html(page.encode())) == ["Ferries", *paragraphs]


@pytest.mark.parametrize(
    ("start", "encoding"),
    [("", "utf-8"), ("", "utf-16"), (HEAD, "utf-8"), (HEAD, "utf-8-sig"), (HEAD, "cp1252")],
)
def test_a_page_or_a_fragment_is_read_in_its_encoding(start, encoding):
    text = "The café\u2019s ferry carries 200 people for £5."
    assert sentences(read_html(f"{start.format(encoding)}<p>{text}</p>".encode(encoding))) == [text]


def test_markup_in_a_sentence_stays_text():
    assert sentences(read_plain(HOSTILE.encode())) == sentences(read_markdown(HOSTILE.encode())) == [HOSTILE]
    assert sentences(read_html(f"<p>{HOSTILE.replace('<', '&lt;')}</p>".encode())) == [HOSTILE]
    assert read_pdf(pdf(HOSTILE)).pages == {1: HOSTILE}


def test_a_pdf_numbers_its_pages_and_rejoins_broken_words():
    content = read_pdf(pdf("First page.", "", SCAN, "The stadium reno-\nvation is\nlate."))
    assert {page: split_sentences(text) for page, text in content.pages.items()} == {
        1: ["First page."],
        4: ["The stadium renovation is late."],
    }
    assert content.scanned_pages == (3,)


@pytest.mark.parametrize(("limit", "message"), [("MAX_PAGES", "2 pages"), ("MAX_CHARACTERS", "characters")])
def test_a_pdf_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(f"claimline.documents.pdf.{limit}", 1)
    with pytest.raises(Unreadable, match=message):
        read_pdf(pdf("One.", "Two."))


@given(st.sampled_from([read_plain, read_markdown, read_html, read_pdf]), st.binary(max_size=40), st.integers(0, 700))
def test_any_bytes_give_storable_text_or_a_cause(read, noise, place):
    sound = pdf("The ferry is red.") if read is read_pdf else b"<p>The *ferry* is &#xd800; red.</p>"
    try:
        texts = read(sound[:place] + noise + sound[place + len(noise) :]).pages.values()
    except Unreadable as error:
        assert str(error).startswith("it ")
    else:
        assert texts and all(text.encode().strip() for text in texts)


@given(st.lists(st.integers(1, 200), max_size=12))
def test_passages_hold_every_sentence_once_and_fit_the_encoder(lengths):
    text = " ".join(f"Ferry {'rides ' * length}far." for length in lengths)
    cut = passages.cut(text)
    assert split_sentences(passages.BREAK.join(cut)) == split_sentences(text)
    assert all(len(passage.split()) <= passages.WORDS_A_PASSAGE for passage in cut)


def test_text_without_spaces_is_cut_into_short_passages():
    assert list(map(len, passages.cut("x" * 5_000))) == [2_000, 2_000, 1_000]


@given(st.lists(st.sampled_from(['"', "*", "NEAR(", "AND", "NOT", "text:", "^", "-", "\0"]) | st.text(max_size=5)))
def test_no_claim_is_taken_for_search_syntax(pieces):
    claim = " ".join([*pieces, "ferries"])
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(passages.SCHEMA)
        passages.add(database, 0, [Document("a", "Ferry")])
        assert [match.source for match in passages.search(database, claim)] == ["a"]
    assert all(map(str.isalnum, keywords(claim)))
    assert all(not set(query) & set('":*()-^') and len(query.split()) <= 6 for query in queries(claim))


def test_a_news_query_prefers_names_and_leaves_out_numbers():
    claim = "Says the new stadium renovation in Port Alder will create 4,000 local jobs."
    assert queries(claim) == ["stadium renovation port alder create local", "renovation port alder"]
    assert queries("It is 5.") == []


def test_a_packed_page_is_not_unpacked():
    with pytest.raises(Unreadable, match="packed"):
        read_html(gzip.compress(b"<p>The ferry carries 200 people.</p>"))
