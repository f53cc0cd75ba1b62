"""Which candidate, if any, is offered as the correction."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from claimline.editing.parsing import parse


def words(text: str) -> list[str]:
    # LIAR-PLUS writes 2.5 as "2. 5".
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", re.sub(r"(?<=\d)\. (?=\d)", ".", text.casefold()))


def is_grounded(candidate: str, claim: str, evidence: str) -> bool:
    """Whether the edit brings in something new, takes all of it from the evidence, and does not stutter."""
    before, after = words(claim), words(candidate)
    content = {
        part for phrase in parse(candidate) for word in phrase.words if word.is_content for part in words(word.text)
    }
    added = set(Counter(after) - Counter(before)) & content
    stutters = any(first == second for first, second in set(pairwise(after)) - set(pairwise(before)))
    return bool(added) and added <= set(words(evidence)) - set(before) and not stutters


def overlap(candidate: str, claim: str) -> float:
    ours, theirs = Counter(words(candidate)), Counter(words(claim))
    return (ours & theirs).total() / max(1, (ours | theirs).total())


def closest(candidates: Sequence[str], claim: str) -> str | None:
    return max(candidates, key=lambda candidate: overlap(candidate, claim), default=None)
