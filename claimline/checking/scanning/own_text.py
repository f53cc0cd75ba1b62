"""A document is never its own evidence, under any name or in any format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Protocol

from claimline.documents.content import Content
from claimline.records import Document
from claimline.search.finder import Finder, skipped_by
from claimline.text.sentences import split_sentences

_PAGE = re.compile(r", page \d+\Z")
_SHARE_UNDER_ITS_NAME, _SHARE_OF_A_COPY = 0.5, 0.8
_SENTENCES_OF_A_COPY = 4


class Sieve(Protocol):
    def left_out_of(self, documents: Iterable[Document]) -> list[Document]:
        """The documents, less what must not be evidence."""


class OwnText:
    def __init__(self, name: str, content: Content) -> None:
        self._name = PurePath(name).name
        self._sentences = {_key(text) for each in content.segments for text in (each.text, each.as_evidence)}
        self._enough = min(_SENTENCES_OF_A_COPY, len(content.segments))

    def left_out_of(self, documents: Iterable[Document]) -> list[Document]:
        """A source from which a speaker quotes a sentence or two is still evidence."""
        documents = list(documents)
        files: dict[str, list[str]] = {}
        for each in documents:
            files.setdefault(_PAGE.sub("", each.source), []).extend(split_sentences(each.text))
        own = {file for file, sentences in files.items() if self._is_own(file, sentences)}
        return [each for each in documents if _PAGE.sub("", each.source) not in own]

    def _is_own(self, file: str, sentences: Sequence[str]) -> bool:
        shared = sum(_key(sentence) in self._sentences for sentence in sentences)
        if PurePath(file).name == self._name:
            return shared >= _SHARE_UNDER_ITS_NAME * len(sentences)
        return shared >= max(self._enough, _SHARE_OF_A_COPY * len(sentences))


@dataclass(frozen=True)
class OtherDocuments:
    """What a finder finds, less what the sieve holds back, such as the scanned document."""

    finder: Finder
    sieve: Sieve

    def skipped(self, claim: str) -> Sequence[str]:
        return skipped_by(self.finder, claim)

    def find(self, claims: Sequence[str]) -> list[list[Document]]:
        return list(map(self.sieve.left_out_of, self.finder.find(claims)))


def _key(sentence: str) -> str:
    return "".join(filter(str.isalnum, sentence.casefold()))
