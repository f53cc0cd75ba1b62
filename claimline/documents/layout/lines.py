import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from claimline.documents.blocks import Place

BULLET = r"[•◦▪▫■□●○‣\u2043·\uf0b7\uf0a7➢✓]"
LIST_MARK = re.compile(rf"{BULLET}|[-*+\u2013—]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}})[.)]|\[\d{{1,3}}\]")


class Fragment(NamedTuple):
    """Words with no wide gap between them: a line of running text, or a cell."""

    text: str
    left: float
    right: float


@dataclass
class Line:
    fragments: list[Fragment]
    baseline: float
    """From the top."""
    size: float
    place: Place
    bold: bool = False
    column: int = 0
    """Counts the columns of text, through all pages."""
    margin: float = 0
    """Where the lines of its column wrap."""

    @cached_property
    def text(self) -> str:
        return " ".join(fragment.text for fragment in self.fragments)

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return self.fragments[-1].right


def with_list_mark_joined(fragments: list[Fragment]) -> list[Fragment]:
    """A list is no table of two columns."""
    if len(fragments) == 2 and LIST_MARK.fullmatch(fragments[0].text):
        return [Fragment(f"{fragments[0].text} {fragments[1].text}", fragments[0].left, fragments[1].right)]
    return fragments


def same_size(one: Line, other: Line, within: float = 0.07) -> bool:
    return abs(one.size - other.size) <= within * max(one.size, other.size)
