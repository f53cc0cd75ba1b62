"""What of a claim and of a fact-check is matched."""

import re
import unicodedata

from claimline.methods.reading.words import stems
from claimline.search.earlier.sources import FactCheck

_LONGEST = 2_000
_LINK = re.compile(r"(?:https?://|pic\.twitter\.com/|\bwww\.)\S+")
# A copied post ends with its author and its day, which are no part of what it claims.
_SIGNATURE = re.compile(r"[\u2014\u2013] ?(?P<name>[^\u2014\u2013@]{0,60})\(@\w{1,30}\) \w+ \d{1,2}, \d{4}\s*\Z")
_TAG = re.compile(r"[#@](\w+)")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")


def searched_text(check: FactCheck) -> str:
    return f"{check.claim[:_LONGEST]} {(check.title or '')[:_LONGEST]}".strip()


def without_markup(post: str) -> str:
    """Without links and a signature's day, and with each hashtag in words."""
    text = _SIGNATURE.sub(r"\n\n\g<name>", post[:_LONGEST])
    return _TAG.sub(lambda tag: f" {_JOINT.sub(' ', tag[1])}", _LINK.sub(" ", text)).strip() or post


def terms(text: str) -> frozenset[str]:
    decomposed = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return stems(decomposed if text.isascii() else "".join(c for c in decomposed if not unicodedata.combining(c)))
