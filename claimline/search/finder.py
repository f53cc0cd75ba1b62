from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from claimline.records import Document

DOCUMENTS_A_CLAIM = 5

Warn = Callable[[str], None]
"""Told of each file or article that is left out, and why."""


Vectors = NDArray[np.float32]


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""


class Finder(Protocol):
    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        """Each claim's documents, best first. Any thread may call it."""


def skipped_by(finder: Finder | None, claim: str) -> Sequence[str]:
    """A finder may have `skipped`: what its search for the claim left out or read only in part, with the cause."""
    skipped = getattr(finder, "skipped", None)
    return skipped(claim) if skipped else ()


@dataclass(frozen=True)
class Combined:
    finders: Sequence[Finder]

    def skipped(self, claim: str) -> list[str]:
        return [each for finder in self.finders for each in skipped_by(finder, claim)]

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        found = [finder.find(claims) for finder in self.finders]
        return [
            [document for documents in by_finder for document in documents] for by_finder in zip(*found, strict=True)
        ]
