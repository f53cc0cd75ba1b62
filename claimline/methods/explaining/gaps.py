"""Where a claim and its evidence part: a figure that differs, and words that no document has."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimline.methods.reading.arithmetic import rivals_of, unconfirmed, words_around
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Dossier
from claimline.methods.reading.words import stems, wordy
from claimline.text.numbers import Quantity, quantities

_WORD = re.compile(r"[$£€]?\w+(?:[-.,'/]\w+)*%?")
_WITHIN_A_PHRASE = ("of", "the", "a", "and", "to", "in", "for")
_MOST_PHRASES = 3


class Conflict(NamedTuple):
    claimed: str
    found: str
    line: Candidate


def conflict_in(dossier: Dossier, deciding: Sequence[Candidate]) -> Conflict | None:
    """A figure of the claim that is not borne out, and the deciding line's own for the same thing. Years come last."""
    claim, sums = dossier.claim, dossier.sums
    noted = {each.value for each in quantities(sums.note)}
    for line in deciding:
        doubted = unconfirmed(claim, [line.read, sums.note])
        # In a long report, a figure may well stand elsewhere for something else.
        doubted = [each for each in doubted if each in unconfirmed(claim, [dossier.evidence.shown.text])] or doubted
        for wanted in sorted(doubted, key=lambda each: each.unit == "year"):
            rivals = [
                each for each in rivals_of(wanted, claim, line.read) if _is_of_the_same(wanted, claim, each, line.read)
            ]
            # A change that was worked out stands in neither of the figures that it came from.
            if rivals and (not sums.note or wanted.unit == "year" or sums.wrong_unit or rivals[0].value in noted):
                return Conflict(_spelt(wanted, claim), _spelt(rivals[0], line.read), line)
    return None


def _spelt(figure: Quantity, text: str) -> str:
    """As it reads within a sentence, and with the start of its range, if it ends one."""
    start = re.search(r"(?<!from )\b\d[\d.,]*(?:-| to )$", text[: figure.start])
    unit = "".join(re.findall(r"^-[a-z]+", text[figure.end :]))
    said = text[start.start() if start else figure.start : figure.end] + unit
    return said[0].lower() + said[1:] if said[1:2].islower() else said


def _is_of_the_same(wanted: Quantity, claim: str, given: Quantity, sentence: str) -> bool:
    """A bare count may be of anything, so it needs its noun, or the same word before it."""
    if wanted.counted & given.counted or wanted.value == given.value:
        return True
    if wanted.unit == "count":
        return claim[: wanted.start].lower().split()[-1:] == sentence[: given.start].lower().split()[-1:]
    return bool(words_around(wanted, claim) & words_around(given, sentence))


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
        elif runs[-1] and (stems(word[0]) or word[0] not in _WITHIN_A_PHRASE):
            runs.append([])
    spans = [(run[0].start(), run[-1].end()) for run in runs if run]

    def telling(span: tuple[int, int]) -> tuple[bool, int]:
        found = stems(claim[span[0] : span[1]])
        is_named = any(map(str.isupper, claim[max(1, span[0]) : span[1]])) or found != wordy(found)
        return is_named, len(found)

    # A single plain word, such as a verb, is likely there in another form.
    spans = [span for span in spans if telling(span) > (False, 1)] or spans
    return [claim[start:end] for start, end in sorted(sorted(spans, key=telling, reverse=True)[:_MOST_PHRASES])]
