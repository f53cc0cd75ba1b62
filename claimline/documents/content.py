from dataclasses import dataclass

from claimline.records import Document

MAX_CHARACTERS = 20_000_000


class Unreadable(Exception):
    """A file or an article gives no text. The message follows its name and "is left out:"."""


@dataclass(frozen=True)
class Content:
    pages: dict[int | None, str]
    """By number, from 1. A format without pages has the one key None."""
    scanned_pages: tuple[int, ...] = ()

    def documents(self, name: str) -> list[Document]:
        return [Document(f"{name}, page {page}" if page else name, text) for page, text in self.pages.items()]


def unpaged(text: str) -> Content:
    if not has_words(text):
        raise Unreadable("it holds no text")
    return Content({None: text})


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
