"""Paragraphs and tables: what every format is read into, before it is cut into sentences and rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_STOP = re.compile(r"""[.!?…]["'”\u2019»)\]]{0,3}(?:\[[^\[\]]{1,30}\]|[⁰¹²³⁴-⁹]){0,12}\Z""")
_HEADING_WORDS = 20


class Place(NamedTuple):
    label: str = ""
    """Empty where the format has no pages, lines, cells or times. The heading above then serves."""
    page: int | None = None


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_heading: bool = False
    places: Sequence[tuple[int, Place]] = ((0, Place()),)
    """Each with the offset in `text` from which it holds."""
    speaker: str | None = None


class Row(NamedTuple):
    cells: Sequence[str | None]
    """None continues the merged cell on its left."""
    place: Place = Place()


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    header_rows: int | None = None
    """None where the format does not say."""
    caption: str = ""


Block = Paragraph | Table


def ends_with_stop(text: str) -> bool:
    return _STOP.search(text[-120:].rstrip()) is not None


def may_be_heading(text: str) -> bool:
    return len(text.split()) <= _HEADING_WORDS and not ends_with_stop(text) and not text.endswith((",", ";"))
