"""Many claims, a few at a time: find their evidence, check them, and keep what is done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from claimline.checking.journal import Journal
from claimline.checking.loaded_model import LoadedModel
from claimline.checking.pacing import paced
from claimline.checking.results import Result, completed, deciding_evidence
from claimline.documents.places import PlacedDocument, PlacedText, with_places
from claimline.records import Document
from claimline.search.finder import Finder, skipped_by
from claimline.text.requests import Request, with_found

_SKIPPED_NAMED, _LONGEST_SKIPPED = 20, 400


@dataclass(frozen=True)
class RememberedFinder:
    """For a search that is slow, and whose answer changes by the hour. `settings` is what JSON can hold."""

    finder: Finder
    journal: Journal
    settings: object

    def skipped(self, claim: str) -> Sequence[str]:
        named = skipped_by(self.finder, claim)
        return self.journal.map(lambda _: [named], [claim], lambda _: ("skipped", self.settings, claim))[0]

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        def search(waiting: list[str]) -> list[list[tuple[Any, ...]]]:
            found = self.finder.find(waiting)
            # Kept now, since a resumed check does not search again.
            self.skipped(*waiting)
            return [list(map(_stored, documents)) for documents in found]

        # One at a time, so that a search which fails loses none before it.
        found = [
            self.journal.map(search, [claim_text], lambda claim: ("found", self.settings, claim))[0]
            for claim_text in claims
        ]
        return [[_restored(*document) for document in documents] for documents in found]


def check_all(
    model: LoadedModel, requests: Iterable[Request], finder: Finder | None = None, journal: Journal | None = None
) -> Iterator[Result]:
    """One result a request, in order."""
    for batch in paced(requests):
        yield from (result for _, result in check_batch(model, batch, finder, journal))


def check_batch(
    model: LoadedModel, requests: Sequence[Request], finder: Finder | None = None, journal: Journal | None = None
) -> list[tuple[Request, Result]]:
    """Each request, with the documents that were found for it, and its result."""
    batch = add_found_evidence(requests, finder) if finder else list(requests)
    results = _remembered(model, batch, journal) if journal else model.results(batch)
    return [(request, finished(result, request, finder)) for request, result in zip(batch, results, strict=True)]


def explain_all(
    model: LoadedModel, requests: Iterable[Request], finder: Finder | None = None
) -> Iterator[tuple[Result, dict[str, Any] | None]]:
    """Each result, with all that went into it."""
    for given in requests:
        (request,) = add_found_evidence([given], finder) if finder else [given]
        result, workings = model.explained(request)
        yield finished(result, request, finder), workings


def add_found_evidence(requests: Sequence[Request], finder: Finder) -> list[Request]:
    claims = [str(request.claim) for request in requests if request.error is None]
    found = iter(finder.find(claims) if claims else ())
    return [request if request.error else with_found(request, next(found)) for request in requests]


def finished(result: Result, request: Request, finder: Finder | None) -> Result:
    """No part of the journal, since a sentence may move, and a file be mended, while the evidence stays the same."""
    skipped = [] if request.error else _bounded(skipped_by(finder, str(request.claim)))
    placed = completed(with_places(result, request.documents) | {"skipped": skipped})
    return {**placed, "needs_review": True} if finder and _is_true_by_the_web_alone(placed) else placed


def _is_true_by_the_web_alone(result: Result) -> bool:
    """What a search of the web finds often only repeats the claim. No file's name reads as an address."""
    sources = [each["source"] for each in deciding_evidence(result)] if result["verdict"] == "true" else []
    return bool(sources) and all(source.startswith(("http://", "https://")) for source in sources)


def _remembered(model: LoadedModel, requests: list[Request], journal: Journal) -> list[Result]:
    """Without their ids, which change when a row is added above them."""
    found = journal.map(
        model.results,
        [replace(request, id="") for request in requests],
        lambda request: ("result", model.identity, astuple(request)[: None if request.date else -1]),
    )
    return [completed(result | {"id": request.id}) for request, result in zip(requests, found, strict=True)]


def _stored(document: Document) -> tuple[Any, ...]:
    return (document.source, document.lines) if isinstance(document, PlacedDocument) else astuple(document)


def _restored(source: str, content: str | list[list[str]]) -> Document:
    if isinstance(content, str):
        return Document(source, content)
    return PlacedDocument(source, (PlacedText(*line) for line in content))


def _bounded(skipped: Sequence[str]) -> list[str]:
    """Every result carries them."""
    named = [each[:_LONGEST_SKIPPED] for each in skipped[:_SKIPPED_NAMED]]
    more = len(skipped) - len(named)
    return named + [f"And {more:,} more, which standard error names."] * bool(more)
