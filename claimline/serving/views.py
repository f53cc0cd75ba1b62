"""A checked claim, cut into the pieces that the page draws. No piece is markup."""

import re
from collections.abc import Sequence
from typing import Any

from claimline.checking.results import Evidence, further_fields
from claimline.methods.editing.differences import difference
from claimline.records import Document
from claimline.serving.reviews.records import Checked

Piece = tuple[str, str | None]
"""A stretch of text, and how it is marked."""

_SUMMARY_CHARACTERS = 160


def summary(checked: Checked) -> dict[str, Any]:
    result = checked.result
    return {
        "id": checked.id,
        "claim": (result["claim"] or "")[:_SUMMARY_CHARACTERS],
        "verdict": result["verdict"],
        "needs_review": result["needs_review"] and not result["error"],
        "review": checked.review and checked.review.rating,
    }


def detail(checked: Checked) -> dict[str, Any]:
    result = checked.result
    return summary(checked) | {
        "result": result,
        "further": further_fields(result),
        "sources": marked_sources(checked.documents, result["evidence"]),
        "difference": result["correction"] and difference(result["claim"] or "", result["correction"]),
    }


def marked_sources(documents: Sequence[Document], evidence: Sequence[Evidence]) -> list[tuple[str, list[Piece]]]:
    """Each document whole, with the cited sentences marked by stance. A sentence found in none stands by itself."""
    spans: list[list[tuple[int, int, str]]] = [[] for _ in documents]
    unplaced: list[tuple[str, list[Piece]]] = []
    # Longest first, since a short sentence may also be a part of a long one.
    for sentence in sorted(evidence, key=lambda each: -len(each["text"])):
        pattern = re.compile(r"\s+".join(map(re.escape, sentence["text"].split())))
        places = (
            (taken, match)
            for document, taken in zip(documents, spans, strict=True)
            if document.source == sentence["source"]
            for match in pattern.finditer(document.text)
            if not any(start < match.end() and match.start() < end for start, end, _ in taken)
        )
        if place := next(places, None):
            place[0].append((*place[1].span(), sentence["stance"]))
        else:
            unplaced.append((sentence["source"], [(sentence["text"], sentence["stance"])]))
    return [(each.source, _cut(each.text, marked)) for each, marked in zip(documents, spans, strict=True)] + unplaced


def _cut(text: str, spans: list[tuple[int, int, str]]) -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for start, end, stance in sorted(spans):
        pieces += [(text[done:start], None), (text[start:end], stance)]
        done = end
    return [piece for piece in (*pieces, (text[done:], None)) if piece[0]]
