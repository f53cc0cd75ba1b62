"""The evidence's own words, short enough to stand in a sentence."""

from claimline.methods.explaining.accounts import exchange_of
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Dossier
from claimline.methods.reading.words import stems, weight

CUT = "…"

_MOST_WORDS = 50


def quoted(line: Candidate, dossier: Dossier) -> str:
    """In quotation marks. An answer comes with its question, and a table's row with its column names."""
    lines = exchange_of(line, {line, *dossier.evidence.lines})
    texts = [each.read if "|" in each.sentence.text else each.sentence.text for each in lines]
    return f"“{' '.join(_shortened(text, dossier.claim) for text in texts)}”"


def closed(sentence: str) -> str:
    return sentence if sentence.rstrip("”\"'").endswith((".", "!", "?", CUT)) else f"{sentence}."


def _shortened(text: str, claim: str) -> str:
    """The stretch that has the most of the claim's words."""
    words, wanted = text.split(), stems(claim)
    starts = range(max(1, len(words) - _MOST_WORDS + 1))
    start = max(
        starts, key=lambda at: (weight(wanted & stems(" ".join(words[at : at + _MOST_WORDS]))), at == starts[-1])
    )
    return " ".join([*[CUT] * (start > 0), *words[start : start + _MOST_WORDS], *[CUT] * (start < starts[-1])])
