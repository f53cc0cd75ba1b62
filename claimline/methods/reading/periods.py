"""When: the period that a claim is about, and whether a text is about the same one."""

import calendar
import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claimline.methods.reading.arithmetic import TREND
from claimline.text.dates import RELATIVE
from claimline.text.numbers import quantities

_MONTHS = list(calendar.month_name)[1:]
_NUMBER_OF = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
_ANY = "|".join([*_MONTHS, *map(str.upper, _MONTHS)])
_SHORT = rf"(?i:{'|'.join(_MONTHS)}|(?:{'|'.join(_NUMBER_OF)}|sept)\.?)"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
# "May" and "March" are months only where a date's other words stand by them.
_MONTH = re.compile(rf"(?:(?<=\w )|^(?=\w+ \d))\b(?P<month>{_ANY})\b(?:(?: {_DAY},?)? (?:of )?(?P<year>{_YEAR})\b)?")
_SURNAME = re.compile(
    r"\b(?!(?:In|By|On|Of|Last|This|Next|Since|From|Until|For|The|During)\b)[A-Z][a-z]+ (?:May|March)\b(?! \d)"
)
_DATE = re.compile(
    rf"\b(?:{_DAY} )?(?P<month>{_SHORT}) (?:{_DAY},? )?(?P<year>{_YEAR})\b"
    rf"|\b(?P<iso>{_YEAR})-(?P<number>0\d|1[0-2])-\d\d",
    re.ASCII,
)
_SPAN = re.compile(rf"\b({_YEAR})(?: ?(?:[-/\u2013]|to|and|through|until) ?({_YEAR})|[-/\u2013](\d\d))\b")
_RELATIVE = re.compile(
    rf"(?P<before>\b(?:since|from|than|of|by|until|in|for|to|during|with|the"
    rf"|his|her|its|their|my|our|over|about|nearly) )?"
    rf"{RELATIVE.pattern}",
    re.IGNORECASE | re.ASCII,
)
_NO_DATE_AFTER = ("the", "his", "her", "its", "their", "my", "our", "over", "about", "nearly")
_STEPS = {"last": -1, "this": 0, "next": 1}
_YEARS_AGO = {"a": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_FUTURE = re.compile(r"\b(?:will|would|shall|expected|forecast|projected|due|plans?|by)\b", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    rf"\b(?i:before|after|since|by|until|than)(?: in)? (?:(?:{_DAY} )?(?:{_ANY})(?: {_DAY},?)? ?)?(?:{_YEAR})?"
)
# An age, or the number in a name such as Apollo 11.
_NO_MEASURE = re.compile(r"\b\d+[ -]years?[ -]old|\bage(?:d| of)? \d+|(?<=\w )[A-Z]\w+[ -]\d{1,3}\b(?![,.]\d| ?%)")
_HAPPENS_ONCE = re.compile(r"\b(?:sank|sunk|born|founded|established|erupted|premiered|assassinated|inaugurated)\b")
_COUNTS = re.compile(
    r" (?:people|staff|men|women|children|(?!was|has|is|his|its|as)[a-z]+s)\b(?! (?:rose|fell|were|grew))"
)
_ORIGIN = re.compile(rf"\b(?:since|(?:founded|established|born|built|opened) in) {_YEAR}", re.IGNORECASE)
_DATELINE_WORDS = 12


class Month(NamedTuple):
    year: int
    month: int

    def __str__(self) -> str:
        return f"{_MONTHS[self.month - 1]} {self.year}"

    def latest(self, month: int) -> "Month":
        """The last month of that name, counting from this one."""
        return Month(self.year - (month > self.month), month)


def dateline(opening: Sequence[str]) -> Month | None:
    """A date that stands by itself or in a title, or that opens a report: not one that a sentence speaks of."""
    for line in opening:
        for found in _DATE.finditer(line):
            apart = len(line.split()) <= _DATELINE_WORDS and not line.endswith((".", "?", "!"))
            if apart or (found.start() < 25 and re.match(r" ?[-\u2013—]+ ", line[found.end() :])):
                if found["iso"]:
                    return Month(int(found["iso"]), int(found["number"]) or 1)
                return Month(int(found["year"]), _NUMBER_OF[found["month"][:3].lower()])
    return None


def years_in(text: str) -> set[int]:
    years = set(map(int, re.findall(rf"(?<![\d$£€])(?<!\d\.){_YEAR}(?![\d%])", text)))
    for first, last, short in _SPAN.findall(text):
        years.update(range(int(first), int(last or first[:2] + short) + 1))
    return years


def with_date(claim: str, date: datetime.date, is_shared: Callable[[str], bool]) -> str:
    """With "last year" and the like spelt out, unless `is_shared` says that undated evidence uses the same words."""

    def spelt(found: re.Match[str]) -> str:
        before = found["before"] or ""
        vague = before.lower().strip() in _NO_DATE_AFTER or (
            found["ago"] and claim[: found.start("ago")].lower().endswith(("more than ", "less than "))
        )
        if vague or is_shared(found["phrase"].lower()):
            return found[0]
        if found["ago"]:
            period = str(date.year - (_YEARS_AGO.get(found["ago"].lower()) or int(found["ago"])))
        elif found["unit"].lower() == "year":
            period = str(date.year + _STEPS[found["step"].lower()])
        else:
            year, month = divmod(12 * date.year + date.month - 1 + _STEPS[found["step"].lower()], 12)
            period = str(Month(year, month + 1))
        if before or re.match(r" (?:was|is|has|had|saw|will)\b", claim[found.end() :]):
            return f"{before}{period}"
        return f"{'In' if found[0][0].isupper() else 'in'} {period}"

    return _RELATIVE.sub(spelt, claim)


@dataclass(frozen=True)
class Period:
    """Another year refutes the date of an event, but says nothing of a figure that each year has its own of."""

    years: frozenset[int]
    months: frozenset[int]
    recurs: bool
    compares: bool
    """Whether the claim is of a change, which another period's figure may help to show."""
    is_past: bool

    @classmethod
    def of(cls, claim: str) -> "Period":
        dateless = _MONTH.sub(" ", re.sub(rf"\b{_DAY} (?={_ANY})", "", _DATE.sub("then", claim)))
        dateless = _NO_MEASURE.sub(" ", _SPAN.sub(" ", dateless))
        counts = any(each.unit != "year" for each in quantities(dateless))
        within = _OPEN_ENDED.sub(" ", claim)
        years = {
            int(each.value)
            for each in quantities(within)
            if each.unit == "year" and not _COUNTS.match(within, each.end)
        }
        compares = bool(TREND.search(claim))
        recurs = (counts or compares) and not _HAPPENS_ONCE.search(claim)
        months = frozenset(_months_in(within))
        return cls(frozenset(years), months, recurs, compares, not _FUTURE.search(claim))

    def __str__(self) -> str:
        months = " and ".join(_MONTHS[month - 1] for month in sorted(self.months))
        return f"{months} {' and '.join(map(str, sorted(self.years)))}".strip()

    def excludes(self, text: str, dated: Month | None) -> bool:
        """Whether the text names its period, and that is another."""
        if not self.recurs:
            return False
        named, relative = years_in(text), {found["unit"].lower() for found in RELATIVE.finditer(text) if found["unit"]}
        if dated and self.years and self.is_past and Month(min(self.years), min(self.months, default=1)) > dated:
            # A notice may state what will hold in a later year.
            return min(self.years) <= dated.year or not self.years & named
        if dated:
            years = named | {dated.year, dated.year - 1}
        else:
            years = set() if relative else years_in(_ORIGIN.sub("", text))
        if self.years and years and not self.years & (years | named):
            return True
        mentioned = any(
            re.search(rf"\b(?i:{_MONTHS[month - 1][:3]})(?:{_MONTHS[month - 1][3:]})?\b", text) for month in self.months
        )
        return bool(
            self.months
            and _months_in(text)
            and not (mentioned or self.months & _months_in(text) or "month" in relative)
        )

    def note(self, text: str, dated: Month | None) -> str:
        """What a dated document means by "in December" or "last year", where that is the claim's own period."""
        if dated is None or self.years <= years_in(text):
            return ""
        for month in sorted(self.months & _months_in(text)):
            if dated.latest(month).year in self.years:
                return f"This was in {dated.latest(month)}."
        for step, years in _STEPS.items():
            if f"{step} year" in text.lower() and dated.year + years in self.years:
                return f"{step.capitalize()} year is {dated.year + years}."
        return ""


def _months_in(text: str) -> set[int]:
    return {_NUMBER_OF[found["month"][:3].lower()] for found in _MONTH.finditer(_SURNAME.sub("", text))}
