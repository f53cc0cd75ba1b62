"""The evidence's own words, short enough to stand in a sentence."""

import re

from claimline.methods.explaining.exchanges import with_its_question
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Dossier
from claimline.methods.reading.words import stems

CUT = "…"

_MOST_WORDS, _WORDS_AROUND = 50, 12
_TURN = re.compile(r"\b(?:but|however|although|though|yet|except|not|never)\b|\d", re.IGNORECASE)


def quoted(line: Candidate, dossier: Dossier) -> str:
    """In quotation marks. An answer comes with its question, and a table's row with its column names."""
    lines = with_its_question(line, dossier.evidence.lines)
    texts = [each.read if "|" in each.sentence.text else each.sentence.text for each in lines]
    return f"“{' '.join(_shortened(text, dossier.claim) for text in texts)}”"


def closed(sentence: str) -> str:
    return sentence if sentence.rstrip("”\"'").endswith((".", "!", "?", CUT)) else f"{sentence}."


def _shortened(text: str, claim: str) -> str:
    """Only a stretch at either end is left out, and never one with a figure, a denial, a "but" or the claim's words."""
    words, wanted = text.split(), stems(claim)
    if len(words) <= _MOST_WORDS:
        return text
    needed = [at for at, word in enumerate(words) if _TURN.search(word) or stems(word) & wanted] or [0]
    end = min(len(words), max(needed[-1] + _WORDS_AROUND, needed[0] + _MOST_WORDS - _WORDS_AROUND))
    start = max(0, min(needed[0] - _WORDS_AROUND, end - _MOST_WORDS))
    return " ".join([*[CUT] * (start > 0), *words[start:end], *[CUT] * (end < len(words))])
