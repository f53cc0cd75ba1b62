"""A document as sentences and table rows, with the title and the date that they need to be understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from claimline.methods.reading.periods import Month, dateline
from claimline.text.sentences import split_sentences

_TITLE_WORDS = 20
_OPENING_LINES = 8
_LONGEST_LINE, _LONGEST_NAME = 1500, 100
_ENDS_A_SENTENCE = re.compile(r"""[.!?:;,]["'”\u2019)\]]*(?:\[\w{1,4}\])*$""")
_RULE = re.compile(r"[\s|:+=-]*")
# Where line breaks were lost, one row's last bar meets the next row's first.
_ROW_BREAK = re.compile(r"(?<=\|) (?=\|)")


class Line(NamedTuple):
    text: str
    """Word for word."""
    spelt_out: str
    """The same, but a table's row has its column names."""


@dataclass(frozen=True)
class Outline:
    title: str
    dated: Month | None
    lines: list[Line]


# A correction is checked against the same documents as its claim.
@lru_cache(maxsize=16)
def outline_of(text: str) -> Outline:
    lines = [Line(each.text[:_LONGEST_LINE], each.spelt_out[:_LONGEST_LINE]) for each in _lines(text)]
    first = lines[0].text if lines else ""
    is_title = len(lines) > 1 and len(first.split()) <= _TITLE_WORDS and not _ENDS_A_SENTENCE.search(first)
    title = first if is_title and first == lines[0].spelt_out else ""
    return Outline(title, dateline([each.text for each in lines[:_OPENING_LINES]]), lines)


def _lines(text: str) -> Iterator[Line]:
    rows = text.strip().splitlines()
    if len(rows) == 1 and rows[0].startswith("|"):
        rows = _ROW_BREAK.split(rows[0])
    for width, run in groupby(rows, lambda row: len(_cells(row)) > 1):
        block = list(run)
        table = [row for row in block if not _RULE.fullmatch(row)] if width else []
        if len(table) > 1 and len({len(_cells(row)) for row in table}) == 1:
            header = _cells(table[0])
            yield from (Line(" ".join(row.split()), _with_names(header, _cells(row))) for row in table[1:])
        else:
            yield from (Line(sentence, sentence) for sentence in split_sentences(_titled("\n".join(block))))


def _titled(text: str) -> str:
    """A short first line is a title even without an empty line under it, if a much longer sentence starts the next."""
    first, _, rest = text.partition("\n")
    following = rest.partition("\n")[0]
    stands_alone = following[:1].isupper() and len(following) > 1.5 * len(first) and len(first.split()) <= _TITLE_WORDS
    return f"{first}\n\n{rest}" if stands_alone else text


def _cells(row: str) -> list[str]:
    cells = row.strip().strip("|").split("|") if "|" in row else row.strip().split("\t")
    return [cell.strip() for cell in cells]


def _with_names(header: list[str], cells: list[str]) -> str:
    return (
        ", ".join(
            f"{name[:_LONGEST_NAME]}: {cell}" if name else cell
            for name, cell in zip(header, cells, strict=True)
            if cell
        )
        + "."
    )
