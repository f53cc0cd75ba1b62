"""A claim's date and address, from what people write. Both are published, so neither is ever guessed."""

import re
import warnings
from datetime import datetime
from functools import lru_cache

from dateutil import parser

from claimline.errors import InputError
from claimline.tables.rows import as_text
from claimline.text.dates import claim_date

_ADDRESS = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)
_LONGEST_DATE, _LONGEST_ADDRESS = 60, 2_000


def day_in(cell: object) -> str | None:
    """As 2024-03-31. None for what is no date, lacks a part of one, or may be either of two, as 03/04/2024 may."""
    return _day(text) if 0 < len(text := as_text(cell).strip()) <= _LONGEST_DATE else None


def address_in(cell: object) -> str | None:
    text = as_text(cell).strip()
    return text if len(text) <= _LONGEST_ADDRESS and _ADDRESS.fullmatch(text) else None


@lru_cache(maxsize=4096)
def _day(text: str) -> str | None:
    try:
        if re.fullmatch(r"[0-9]{5}", text):
            return claim_date(text, "").isoformat()
        with warnings.catch_warnings(action="ignore"):
            one = parser.parse(text, default=datetime(2000, 1, 1))
            other = parser.parse(text, default=datetime(2004, 3, 2), dayfirst=not re.match(r"\d{4}", text))
    except (InputError, ValueError, OverflowError):
        return None
    return one.date().isoformat() if one.date() == other.date() else None
