"""Where a claim and its evidence part: a figure that differs, and words that no document has."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimline.methods.reading.arithmetic import rivals_of, unconfirmed
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Dossier
from claimline.methods.reading.words import stems, wordy
from claimline.text.numbers import quantities

_WORD = re.compile(r"[$£€]?\w+(?:[-.,'/]\w+)*%?")
_MOST_PHRASES = 3


class Conflict(NamedTuple):
    claimed: str
    found: str
    line: Candidate


def conflict_in(dossier: Dossier, deciding: Sequence[Candidate]) -> Conflict | None:
    """A figure of the claim that the evidence does not bear out, and the deciding line's own for the same thing."""
    claim, sums = dossier.claim, dossier.sums
    for line in deciding:
        for wanted in unconfirmed(claim, [line.read, sums.note]):
            rivals = rivals_of(wanted, claim, line.read)
            if wanted.unit == "count":
                rivals = [each for each in rivals if each.counted & wanted.counted or len(rivals) == 1]
            # A change that was worked out stands in neither of the figures that it came from.
            if rivals and (not sums.note or wanted.unit == "year" or sums.wrong_unit):
                return Conflict(claim[wanted.start : wanted.end], line.read[rivals[0].start : rivals[0].end], line)
    return None


def unmentioned(dossier: Dossier) -> list[str]:
    """Stretches of the claim whose content words stand in no document. Names and figures come first."""
    claim = dossier.claim
    doubted = unconfirmed(claim, [dossier.evidence.text])
    borne_out = stems(" ".join(claim[each.start : each.end] for each in quantities(claim) if each not in doubted))
    missing = dossier.unfound - borne_out
    runs: list[list[re.Match[str]]] = [[]]
    for word in _WORD.finditer(claim):
        if stems(word[0]) & missing:
            runs[-1].append(word)
        elif stems(word[0]) and runs[-1]:
            runs.append([])
    spans = [(run[0].start(), run[-1].end()) for run in runs if run]

    def telling(span: tuple[int, int]) -> tuple[bool, int]:
        found = stems(claim[span[0] : span[1]])
        is_named = any(map(str.isupper, claim[max(1, span[0]) : span[1]])) or found != wordy(found)
        return is_named, len(found)

    return [claim[start:end] for start, end in sorted(sorted(spans, key=telling, reverse=True)[:_MOST_PHRASES])]
