"""The whole of a document from which the server's search took excerpts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from claimline.documents.content import Content
from claimline.documents.places import PlacedDocument
from claimline.search import passages
from claimline.search.folder.store import Store as FolderIndex


@dataclass(frozen=True)
class Library:
    """`corpus` is read through its index, so a source's name never becomes a path, and no page is scanned again."""

    corpus: Path | None = None
    files: Mapping[Path, Content] = field(default_factory=dict)

    def whole(self, source: str) -> PlacedDocument | None:
        for path, content in self.files.items():
            for name in (path.name, str(path)):
                for document in content.documents(name) if source.startswith(name) else ():
                    if document.source == source:
                        return document
        if self.corpus is None:
            return None
        index = FolderIndex(self.corpus)
        with index.locked(), index.connection() as database:
            return passages.whole(database, source)
