"""Documents cut into passages, in a table that SQLite's FTS5 searches by BM25."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from sqlite3 import Connection

from claimline.documents.places import BREAK, PlacedDocument, PlacedText
from claimline.search.keywords import keywords

WORDS_A_PASSAGE = 100

SCHEMA = """
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, owner INTEGER NOT NULL, source TEXT NOT NULL, number INTEGER NOT NULL, text TEXT NOT NULL,
    places TEXT NOT NULL
);
CREATE INDEX passages_by_owner ON passages (owner);
CREATE VIRTUAL TABLE words USING fts5 (
    text, content = passages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
"""

_CANDIDATES = 50
_CANDIDATES_A_DOCUMENT = 3
_MATCHES_READ = 2_000
_LONGEST_SENTENCE = 2_000
_NEAR_THE_OPENING = 3

Passage = list[PlacedText]


@dataclass(frozen=True)
class Match:
    source: str
    text: str
    bm25: float
    context: dict[int, Passage]
    """The passage and its neighbours, by their numbers in the document. Near the start, all before it too."""
    opening: Passage
    """The document's first passage, which has its title and date."""


def cut(lines: Iterable[PlacedText]) -> list[Passage]:
    """Whole sentences, as many as the encoder reads at once."""
    passages: list[Passage] = []
    room = 0
    for sentence, place in lines:
        words = len(sentence.split())
        # Only data, such as an image in base64, runs so long in so few words. Cut up, it cannot swell a result.
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            if words > room or start:
                passages.append([])
                room = WORDS_A_PASSAGE
            passages[-1].append(PlacedText(sentence[start : start + _LONGEST_SENTENCE], place))
            room -= max(words, len(sentence) * WORDS_A_PASSAGE // _LONGEST_SENTENCE)
    return passages


def add(database: Connection, owner: int, documents: Iterable[PlacedDocument]) -> None:
    rows = ((owner, *row) for document in documents for row in _rows(document))
    database.executemany("INSERT INTO passages (owner, source, number, text, places) VALUES (?, ?, ?, ?, ?)", rows)
    database.execute("INSERT INTO words (rowid, text) SELECT id, text FROM passages WHERE owner = ?", [owner])


def remove(database: Connection, owner: int) -> None:
    database.execute(
        "INSERT INTO words (words, rowid, text) SELECT 'delete', id, text FROM passages WHERE owner = ?", [owner]
    )
    database.execute("DELETE FROM passages WHERE owner = ?", [owner])


def search(database: Connection, claim: str, without: Iterable[int] = ()) -> list[Match]:
    """The best by BM25 first, and only a few of each document, so that a long one leaves room for others.

    `without` names the owners whose passages are passed over.
    """
    query = " OR ".join(f'"{word}"' for word in keywords(claim))
    if not query:
        return []
    ranked = database.execute(
        "SELECT id, source, number, score FROM (SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ? "
        "AND rowid NOT IN (SELECT id FROM passages WHERE owner IN (SELECT value FROM json_each(?))) "
        "ORDER BY score DESC LIMIT ?) AS hits JOIN passages ON id = hits.rowid ORDER BY score DESC, source, id",
        [query, json.dumps(list(without)), _MATCHES_READ],
    ).fetchall()
    matches: list[Match] = []
    taken = Counter[str]()
    for row, source, number, score in ranked:
        taken[source] += 1
        if taken[source] <= _CANDIDATES_A_DOCUMENT and len(matches) < _CANDIDATES:
            # A document's passages have consecutive ids.
            first = row - number
            context = _between(database, source, first if number <= _NEAR_THE_OPENING else row - 1, row + 1)
            text = BREAK.join(line.text for line in context[number])
            matches.append(Match(source, text, score, context, _between(database, source, first, first)[0]))
    return matches


def whole(database: Connection, source: str) -> PlacedDocument | None:
    rows = database.execute("SELECT text, places FROM passages WHERE source = ? ORDER BY id", [source]).fetchall()
    lines = [line for text, places in rows for line in map(PlacedText, text.split(BREAK), json.loads(places))]
    return PlacedDocument(source, lines) if lines else None


def _rows(document: PlacedDocument) -> Iterator[tuple[str, int, str, str]]:
    for number, passage in enumerate(cut(document.lines)):
        texts, places = zip(*passage, strict=True)
        yield document.source, number, BREAK.join(texts), json.dumps(places)


def _between(database: Connection, source: str, first: int, last: int) -> dict[int, Passage]:
    rows = database.execute(
        "SELECT number, text, places FROM passages WHERE id BETWEEN ? AND ? AND source = ? ORDER BY id DESC",
        [first, last, source],
    )
    return {number: list(map(PlacedText, text.split(BREAK), json.loads(places))) for number, text, places in rows}
