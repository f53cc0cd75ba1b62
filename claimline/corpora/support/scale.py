"""From a source's spelling of a rating to one of the six."""

import re
from collections.abc import Mapping

from claimline.errors import InputError
from claimline.labels import SOURCE_RATINGS

FLIP_REASON = "a Flip-O-Meter rating is not a truth rating"

_SYNONYMS = {"barely-true": "mostly-false", "pants-fire": "pants-on-fire"}
_FLIPS = {"no-flip", "half-flip", "full-flop"}


def is_flip(label: str) -> bool:
    return _plain(label) in _FLIPS


def parse_rating(label: str, where: str, spellings: Mapping[str, str]) -> str:
    plain = _plain(label)
    rating = (_SYNONYMS | {_plain(key): value for key, value in spellings.items()}).get(plain, plain)
    if rating not in SOURCE_RATINGS:
        raise InputError(
            f'{where}: rating "{label[:40]}" is not one of {", ".join(SOURCE_RATINGS)}.\n'
            "Correct the row, or map the spelling under ingest.ratings in params.yaml."
        )
    return rating


def _plain(label: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", label.casefold()))
