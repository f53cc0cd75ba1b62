"""A source as the page opens it: at a cited passage, with the text around it. No piece is markup."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from claimline.checking.results import Evidence
from claimline.documents.places import BREAK, PlacedDocument
from claimline.records import Document
from claimline.serving.library import Library
from claimline.serving.reviews.claims import MissingError
from claimline.serving.reviews.records import Checked
from claimline.serving.views import cited_in
from claimline.text.sentences import split_sentences

REACH = 1_500
"""The characters that are shown on each side, at first."""


class _Block(NamedTuple):
    excerpt: int
    place: str
    start: int
    end: int


class _Span(NamedTuple):
    start: int
    end: int
    stance: str


class _Text:
    """Documents end to end, in blocks that each have one place."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.blocks: list[_Block] = []
        texts, start = [], 0
        for excerpt, document in enumerate(documents):
            for place, text in _places(document):
                self.blocks.append(_Block(excerpt, place, start, start + len(text)))
                texts.append(text)
                start += len(text) + len(BREAK)
        self.text = BREAK.join(texts)

    def span_of(self, cited: Evidence) -> _Span | None:
        """The same words may stand in several places, each about something else."""
        pattern = whatever_spacing(cited["text"])
        found, place = list(islice(pattern.finditer(self.text), 1_000)), cited.get("place") or ""
        there = [each for each in self.blocks if each.place == place and place] if len(found) > 1 else []
        placed = [match for match in found if any(each.start <= match.start() < each.end for each in there)]
        if len(found) > 1 and not placed and (numbered := re.fullmatch(r"sentence (\d+)", place)):
            before = " ".join(split_sentences(self.text)[: int(numbered[1]) - 1])
            placed = found[len(pattern.findall(before)) :]
        return next((_Span(*match.span(), cited["stance"]) for match in placed or found), None)


def source_view(checked: Checked, library: Library, source: str, passage: int | None, reach: int) -> dict[str, Any]:
    """`passage` counts in `cited_in`. The file is shown whole if the server has it, and it still says the same."""
    cited = {at: each for at, each in enumerate(cited_in(checked.result)) if each["source"] == source}
    given = [each for each in checked.asked.documents if each.source == source]
    read = [each for each in checked.documents if each.source == source]
    if not given and not read:
        raise MissingError(f"{source} is not among this claim's sources.")
    # A typed source may have the name of one of the server's files.
    needed = [each for at, each in cited.items() if at == passage or not given]
    whole = next((text for text in _wholes(given, read, library) if all(map(text.span_of, needed))), None)
    text = whole or _Text(read)
    spans = {at: span for at, each in cited.items() if (span := text.span_of(each))}
    chosen = min((span for at, span in spans.items() if passage in (at, None)), default=None)
    centre = chosen or (_Span(0, 0, "") if given else _end_of(read[0], text))
    start, end = _word_start(text.text, centre.start - reach), _word_start(text.text, centre.end + reach)
    blocks = [each for each in text.blocks if each.start < end and start < each.end]
    return {
        "is_whole": whole is not None,
        "more_before": start > 0,
        "more_after": end < len(text.text),
        "blocks": [
            {
                "excerpt": block.excerpt,
                "place": block.place,
                "pieces": list(_pieces(text.text, max(start, block.start), min(end, block.end), spans, chosen)),
            }
            for block in blocks
        ],
    }


def whatever_spacing(text: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, text.split())))


def _places(document: Document) -> Iterator[tuple[str, str]]:
    if not isinstance(document, PlacedDocument):
        yield "", document.text
        return
    for place, lines in groupby(document.lines, lambda line: line.place):
        yield place, "\n".join(line.text for line in lines)


def _wholes(given: Sequence[Document], read: Sequence[Document], library: Library) -> Iterator[_Text]:
    if given:
        yield _Text(given)
    if read and (document := library.whole(read[0].source)):
        yield _Text([document])


def _end_of(excerpt: Document, text: _Text) -> _Span:
    """Where the model read a source that it does not cite. Not the excerpt's start, which is the title."""
    at = max(0, text.text.find(excerpt.text.split(BREAK)[-1]))
    return _Span(at, at, "")


def _word_start(text: str, near: int) -> int:
    if not 0 < near < len(text):
        return max(0, min(near, len(text)))
    return text.rfind(" ", max(0, near - 40), near) + 1 or near


def _pieces(
    text: str, start: int, end: int, spans: dict[int, _Span], chosen: _Span | None
) -> Iterator[tuple[str, str | None, bool]]:
    """Each with its stance, and whether it is of the chosen passage. That one comes first where two overlap."""
    cuts = sorted({start, end, *(edge for span in spans.values() for edge in span[:2] if start < edge < end)})
    for left, right in pairwise(cuts):
        over = [span for span in spans.values() if span.start <= left < span.end]
        span = chosen if chosen in over else next(iter(over), None)
        yield text[left:right], span.stance if span else None, span is not None and span == chosen
