"""Who speaks, in a transcript written "NAME: words"."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from claimline.documents.blocks import ends_with_stop

_TIME = r"[(\[]?\d{1,2}:\d\d(?::\d\d)?[)\]]?"
_NAME_WORD = r"[^\W\d_a-z][\w.'\u2019-]{0,30}"
_LABEL = re.compile(
    rf"(?:{_TIME} +)?(?:>> ?)?(?P<name>{_NAME_WORD}(?: (?:{_NAME_WORD}|\d{{1,2}}|de|del|van|von|of|the|bin)){{0,5}})"
    rf"(?:, [^:\n,a-z]{{1,60}}| ?\([^()\n]{{1,60}}\)| ?\[[^\[\]\n]{{1,60}}\]){{0,2}} ?:(?: ?{_TIME})?(?:\s+|\Z)"
)
_NO_NAME = re.compile(
    r"(?:notes?|nb|ps|warning|caution|important|tip|example|updated?|correction|sources?|subject|date|time|place"
    r"|location|from|to|cc|re|title|summary|abstract|contact|email|phone|tel|fax|address|keywords|todo|table|figure"
    r"|fig|chart|step|section|chapter|part|article|appendix|item|version|status|total|result|background|conclusion"
    r"|breaking|exclusive|photo|caption|related|see|watch|published|posted|released|embargo|fact|claim|verdict|rating"
    r"|participants|moderators|transcript|topic|venue)\b",
    re.IGNORECASE,
)
_OPENING_PARAGRAPHS = 10


class Label(NamedTuple):
    name: str
    end: int
    """Where the speaker's words start."""


def label_of(text: str) -> Label | None:
    found = _LABEL.match(text)
    if not found or _NO_NAME.match(found["name"]):
        return None
    return Label(found["name"], found.end())


def labels_in(paragraphs: Sequence[str]) -> list[Label | None]:
    """One for each paragraph. "Alderby: 450 boats" has a label's form, so the whole must read as a transcript."""
    labels = [label_of(paragraph) for paragraph in paragraphs]
    spoken = {
        at: label
        for at, (label, text) in enumerate(zip(labels, paragraphs, strict=True))
        if label and (ends_with_stop(text) or label.end == len(text))
    }
    turns = Counter(label.name for label in spoken.values())
    is_transcript = (
        any(label.name.isupper() and at < _OPENING_PARAGRAPHS for at, label in spoken.items())
        or (len(spoken) >= max(2, len(paragraphs) / 2))
        or (max(turns.values(), default=0) > 1 and len(turns) > 1 and len(spoken) >= len(paragraphs) / 20)
    )
    if not is_transcript:
        return [None] * len(labels)
    # Among names in capitals, "One thing: ..." is a part of what is said.
    capitals = 2 * sum(count for name, count in turns.items() if name.isupper()) > turns.total()
    return [label if label and (label.name.isupper() or turns[label.name] > capitals) else None for label in labels]
