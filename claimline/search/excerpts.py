"""The parts of a long document that a model reads."""

import re
from collections.abc import Sequence
from itertools import groupby

from claimline.documents.blocks import may_be_heading
from claimline.documents.places import PlacedDocument, PlacedText
from claimline.methods.reading.periods import dateline
from claimline.search.passages import Match, Passage

_OPENING_LINES = 8
_DASH = re.compile(r"(?<=\d{4}) ?[-\u2013—]+ ")


def excerpts(matches: Sequence[Match]) -> list[PlacedDocument]:
    """Each stretch of continuous text is a document, so that no sentence is read as the context of a distant one."""
    passages = {number: passage for match in matches for number, passage in match.context.items()}
    documents = []
    for _, stretch in groupby(enumerate(sorted(passages)), lambda each: each[1] - each[0]):
        numbers = [number for _, number in stretch]
        lead = _title_and_date(matches[0].opening) if numbers[0] else []
        lines = (line for number in numbers for line in passages[number])
        documents.append(PlacedDocument(matches[0].source, [*lead, *lines]))
    return documents


def _title_and_date(opening: Passage) -> list[PlacedText]:
    """Of a first sentence that opens with the date, only the date."""
    title = [line for line in opening[:1] if may_be_heading(line.text)]
    dated = [line for line in opening[:_OPENING_LINES] if dateline([line.text])][:1]
    return title + [line._replace(text=_DASH.split(line.text)[0]) for line in dated if line not in title]
