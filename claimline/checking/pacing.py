"""Large batches fill the cores best, and small ones lose least to a kill."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic

from claimline.text.requests import MAX_EVIDENCE_CHARACTERS, Request

_FEWEST_CLAIMS, _MOST_CLAIMS = 16, 128
_SECONDS = 60


def paced(requests: Iterable[Request], clock: Callable[[], float] = monotonic) -> Iterator[list[Request]]:
    """Batches that grow until the caller takes about a minute over each. Much evidence ends one early."""
    size, batch, characters = _FEWEST_CLAIMS, list[Request](), 0
    for request in requests:
        batch.append(request)
        characters += sum(len(document.text) for document in request.documents)
        if len(batch) >= size or characters >= MAX_EVIDENCE_CHARACTERS:
            started = clock()
            yield batch
            fitting = int(len(batch) * _SECONDS / max(clock() - started, 1e-3))
            size, batch, characters = max(_FEWEST_CLAIMS, min(fitting, 4 * size, _MOST_CLAIMS)), [], 0
    if batch:
        yield batch
