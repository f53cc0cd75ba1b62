import sqlite3
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from claimline.documents.places import PlacedDocument, PlacedText
from claimline.search import passages
from claimline.search.keywords import keywords
from claimline.search.live.queries import queries


@given(st.lists(st.integers(1, 90), max_size=12))
def test_passages_hold_every_sentence_once_with_its_place_and_fit_the_encoder(lengths):
    lines = [PlacedText(f"Ferry {'rides ' * length}far.", f"line {at}") for at, length in enumerate(lengths)]
    cut = passages.cut(lines)
    assert [line for passage in cut for line in passage] == lines
    assert all(sum(len(line.text.split()) for line in passage) <= passages.WORDS_A_PASSAGE for passage in cut)


def test_text_without_spaces_is_cut_into_short_passages():
    assert [len(line.text) for (line,) in passages.cut([PlacedText("x" * 5_000, "")])] == [2_000, 2_000, 1_000]


@given(st.lists(st.sampled_from(['"', "*", "NEAR(", "AND", "NOT", "text:", "^", "-", "\0"]) | st.text(max_size=5)))
def test_no_claim_is_taken_for_search_syntax(pieces):
    claim = " ".join([*pieces, "ferries"])
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(passages.SCHEMA)
        passages.add(database, 0, [PlacedDocument("a", [PlacedText("Ferry", "line 1")])])
        assert [match.source for match in passages.search(database, claim)] == ["a"]
    assert all(map(str.isalnum, keywords(claim)))
    assert all(not set(query) & set('":*()-^') and len(query.split()) <= 6 for query in queries(claim))


def test_a_news_query_prefers_names_and_leaves_out_numbers():
    claim = "Says the new stadium renovation in Port Alder will create 4,000 local jobs."
    assert queries(claim) == ["stadium renovation port alder create local", "renovation port alder"]
    assert queries("It is 5.") == []
