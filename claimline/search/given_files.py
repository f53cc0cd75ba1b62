"""Files that the user names as evidence for every claim."""

import os
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock
from weakref import finalize

from claimline.documents.content import Content
from claimline.documents.places import PlacedDocument
from claimline.records import Document
from claimline.search import passages
from claimline.search.finder import Embedder, Warn
from claimline.search.ranking import Ranker

WHOLE_CHARACTERS, WHOLE_DOCUMENTS = 50_000, 50
"""Up to this much is read whole for each claim. Files beyond it are searched, as a folder is."""


class GivenFilesFinder:
    def __init__(self, contents: Mapping[Path, Content], encoder: Embedder, warn: Warn) -> None:
        self._skipped: list[str] = []
        self._whole: list[PlacedDocument] = []
        self._ranker, self._lock = Ranker(encoder), Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        finalize(self, self._database.close)
        self._database.executescript(passages.SCHEMA)
        names, files = Counter(path.name for path in contents), []
        for path, content in contents.items():
            name = os.fsencode(path.name if names[path.name] == 1 else path).decode(errors="backslashreplace")
            files.append(content.documents(name))
            self._skipped += [f"{name} {each}." for each in content.left_out]
            for each in (*content.left_out, *content.notices):
                warn(f"{path} {each}.")
        for owner, documents in enumerate(sorted(files, key=_characters)):
            together = self._whole + documents
            if len(together) <= WHOLE_DOCUMENTS and _characters(together) <= WHOLE_CHARACTERS:
                self._whole = together
            else:
                passages.add(self._database, owner, documents)

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        return [[*self._whole, *self._searched(claim)] for claim in claims]

    def skipped(self, claim: str) -> list[str]:
        return self._skipped

    def _searched(self, claim: str) -> list[Document]:
        with self._lock:
            matches = passages.search(self._database, claim)
        return self._ranker.documents(claim, matches)


def _characters(documents: Sequence[Document]) -> int:
    return sum(len(document.text) for document in documents)
