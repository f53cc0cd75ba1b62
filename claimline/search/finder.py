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


def skipped_by(finder: Finder | None) -> Sequence[str]:
    """A finder that reads files has `skipped`: those that it left out or read only in part, each with the cause."""
    return getattr(finder, "skipped", ())


@dataclass(frozen=True)
class Combined:
    finders: Sequence[Finder]

    @property
    def skipped(self) -> list[str]:
        return [each for finder in self.finders for each in skipped_by(finder)]

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        found = [finder.find(claims) for finder in self.finders]
        return [
            [document for documents in by_finder for document in documents] for by_finder in zip(*found, strict=True)
        ]
