"""Many claims, a few at a time: find their evidence, check them, and keep what is done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from claimline.checking.journal import Journal
from claimline.checking.loaded_model import LoadedModel
from claimline.checking.pacing import paced
from claimline.checking.results import Result, completed
from claimline.records import Document
from claimline.search.finder import Finder
from claimline.text.requests import Request, with_found


@dataclass(frozen=True)
class RememberedFinder:
    """For a search that is slow, and whose answer changes by the hour. `settings` is what JSON can hold."""

    finder: Finder
    journal: Journal
    settings: object

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        def search(waiting: list[str]) -> list[list[tuple[str, ...]]]:
            return [list(map(astuple, documents)) for documents in self.finder.find(waiting)]

        # One at a time, so that a search which fails loses none before it.
        found = [
            self.journal.map(search, [claim_text], lambda claim: ("found", self.settings, claim))[0]
            for claim_text in claims
        ]
        return [[Document(*document) for document in documents] for documents in found]


def check_all(
    model: LoadedModel, requests: Iterable[Request], finder: Finder | None = None, journal: Journal | None = None
) -> Iterator[Result]:
    """One result a request, in order."""
    for batch in paced(requests):
        batch = add_found_evidence(batch, finder) if finder else batch
        yield from _remembered(model, batch, journal) if journal else model.results(batch)


def add_found_evidence(requests: Sequence[Request], finder: Finder) -> list[Request]:
    claims = [str(request.claim) for request in requests if request.error is None]
    found = iter(finder.find(claims) if claims else ())
    return [request if request.error else with_found(request, next(found)) for request in requests]


def _remembered(model: LoadedModel, requests: list[Request], journal: Journal) -> list[Result]:
    """Without their ids, which change when a row is added above them."""
    found = journal.map(
        model.results,
        [replace(request, id="") for request in requests],
        lambda request: ("result", model.identity, astuple(request)[: None if request.date else -1]),
    )
    return [completed(result | {"id": request.id}) for request, result in zip(requests, found, strict=True)]
