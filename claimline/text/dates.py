"""The day on which a claim was made, as people write it, and the words in a claim that depend on it."""

import re
import warnings
from datetime import date, datetime, timedelta

from dateutil import parser

from claimline.errors import InputError

RELATIVE = re.compile(
    r"\b(?P<phrase>(?P<step>last|this|next) (?P<unit>year|month)|"
    r"(?<![-.])(?P<ago>\d{1,2}|a|two|three|four|five|ten) years? ago)"
    r"\b(?!['\u2019])",
    re.IGNORECASE | re.ASCII,
)
_LONGEST = 60
_YEARS = range(1000, 3000)
# A spreadsheet's date that has lost its format: days from this one, with the time as a fraction.
_SERIAL, _DAY_ZERO = re.compile(r"([0-9]{5})(?:[.,][0-9]+)?"), date(1899, 12, 30)
_SERIAL_YEARS = range(1970, 2070)


def claim_date(given: str, claim: str) -> date:
    """Raises InputError for what is no date, or may be either of two that give the claim different meanings."""
    if (serial := _SERIAL.fullmatch(given)) and (day := _DAY_ZERO + timedelta(int(serial[1]))).year in _SERIAL_YEARS:
        return day
    try:
        # What a date leaves out comes from the default, so two defaults show what it leaves open.
        first, second = (
            _parsed(given, dayfirst, default)
            for dayfirst, default in (
                (False, datetime(2000, 1, 1)),
                (not re.match(r"\d{4}", given), datetime(2004, 3, 1)),
            )
        )
    except (ValueError, OverflowError):
        first = second = None
    if first is None or second is None or first.year != second.year or first.year not in _YEARS:
        raise InputError(f'The date "{given[:_LONGEST]}" is not a date with a year. Write it as 2024-03-31.')
    if first.month != second.month and any(
        (found["unit"] or "").lower() == "month" for found in RELATIVE.finditer(claim)
    ):
        raise InputError(
            f'The claim depends on its month, and the date "{given}" leaves that open. Write it as 2024-03-31.'
        )
    return first


def _parsed(text: str, dayfirst: bool, default: datetime) -> date | None:
    # The parser would read a bare 45 as the year 2045.
    if len(text) > _LONGEST or (text.isdigit() and len(text) < 4):
        return None
    with warnings.catch_warnings(action="ignore"):
        return parser.parse(text, default=default, dayfirst=dayfirst).date()
