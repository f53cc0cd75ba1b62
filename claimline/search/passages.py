"""Documents cut into passages, in a table that SQLite's FTS5 searches by BM25."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from claimline.records import Document
from claimline.search.keywords import keywords
from claimline.text.sentences import split_sentences

WORDS_A_PASSAGE = 100
BREAK = "\n\n"
"""Stands between sentences, so that they split again at the same places."""

SCHEMA = """
CREATE TABLE passages (id INTEGER PRIMARY KEY, owner INTEGER NOT NULL, source TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX passages_by_owner ON passages (owner);
CREATE VIRTUAL TABLE words USING fts5 (
    text, content = passages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
"""

_OPENING = (
    "SELECT id, text FROM passages WHERE owner = (SELECT owner FROM passages WHERE id = ?) AND source = ? "
    "ORDER BY id LIMIT 1"
)
_CANDIDATES = 50
_CANDIDATES_A_DOCUMENT = 3
_MATCHES_READ = 2_000
_LONGEST_SENTENCE = 2_000


@dataclass(frozen=True)
class Match:
    source: str
    text: str
    bm25: float
    context: dict[int, str]
    """The passage, its neighbours, and the document's first, which has its title and date. By their place."""


def cut(text: str) -> list[str]:
    """Whole sentences, as many as the encoder reads at once."""
    passages: list[list[str]] = []
    room = 0
    for sentence in split_sentences(text):
        words = len(sentence.split())
        # Only data, such as an image in base64, runs so long in so few words. Cut up, it cannot swell a result.
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            if words > room or start:
                passages.append([])
                room = WORDS_A_PASSAGE
            passages[-1].append(sentence[start : start + _LONGEST_SENTENCE])
            room -= max(words, len(sentence) * WORDS_A_PASSAGE // _LONGEST_SENTENCE)
    return [BREAK.join(passage) for passage in passages]


def add(database: Connection, owner: int, documents: Iterable[Document]) -> None:
    rows = ((owner, document.source, passage) for document in documents for passage in cut(document.text))
    database.executemany("INSERT INTO passages (owner, source, text) VALUES (?, ?, ?)", rows)
    database.execute("INSERT INTO words (rowid, text) SELECT id, text FROM passages WHERE owner = ?", [owner])


def remove(database: Connection, owner: int) -> None:
    database.execute(
        "INSERT INTO words (words, rowid, text) SELECT 'delete', id, text FROM passages WHERE owner = ?", [owner]
    )
    database.execute("DELETE FROM passages WHERE owner = ?", [owner])


def search(database: Connection, claim: str) -> list[Match]:
    """The best by BM25 first, and only a few of each document, so that a long one leaves room for others."""
    query = " OR ".join(f'"{word}"' for word in keywords(claim))
    if not query:
        return []
    ranked = database.execute(
        "SELECT id, source, score FROM (SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ? "
        "ORDER BY score DESC LIMIT ?) AS hits JOIN passages ON id = hits.rowid ORDER BY score DESC, source, id",
        [query, _MATCHES_READ],
    ).fetchall()
    matches: list[Match] = []
    taken = Counter[str]()
    for place, source, score in ranked:
        taken[source] += 1
        if taken[source] <= _CANDIDATES_A_DOCUMENT and len(matches) < _CANDIDATES:
            around = "SELECT id, text FROM passages WHERE id BETWEEN ? AND ? AND source = ?"
            context = dict(database.execute(around, [place - 1, place + 1, source]))
            context |= database.execute(_OPENING, [place, source])
            matches.append(Match(source, context[place], score, context))
    return matches
