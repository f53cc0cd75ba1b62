"""Quantities in English text, and whether one bears another out."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: at for at, word in enumerate(_SMALL.split())} | {w: 20 + 10 * at for at, w in enumerate(_TENS.split())}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}

# The values that bear a number out, as multiples of it, and the side on which a number so worded lies.
_BOUNDS = {
    "no more than|not more than|at most|up to": (0, 1, 1),
    "no fewer than|no less than|at least": (1, math.inf, 1),
    "more than|greater than|in excess of|upwards of|over|above": (1.0001, math.inf, 1.001),
    "fewer than|less than|under|below": (0, 0.9999, 0.999),
    "nearly|almost|close to|just under": (0.88, 1.02, 0.999),
    "about|around|roughly|approximately|an estimated|some": (0.9, 1.1, 1),
}
_ROUNDING = 0.02

_WORD, _SCALE, _PART = ("(?:{})".format("|".join(sorted(own, reverse=True))) for own in (_WORDS, _SCALES, _PARTS))
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,9})?"
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})|{_WORD})\b"
_COUNT = (
    rf"(?:{_DIGITS}|{_UNDER_100}|(?:half )?a(?= {_SCALE}))"
    rf"(?:(?:[ -]{_SCALE}\b){{1,2}}(?: (?:and )?{_UNDER_100})?){{0,5}}"
)
_QUANTITY = re.compile(
    rf"(?<![\w.,])(?:(?P<bound>{'|'.join(_BOUNDS)}) )?(?:"
    rf"(?P<some>{_COUNT}) (?:in|out of)(?: every)? (?!(?:1[5-9]|20)\d\d\b)(?P<all>{_COUNT})\b"
    rf"|(?:(?:a|(?P<parts>{_WORD}))[ -]|(?=half))(?P<part>{_PART})s?(?= of\b| the\b| its\b| their\b| all\b)"
    rf"|(?P<currency>[$£€] ?)?(?P<count>{_COUNT})(?P<short>k|bn|(?(currency)m|(?!)))?"
    r"(?:(?P<percent> ?%| per ?cent\b)|(?P<money> (?:dollars|pounds|euros)\b)|(?![\w]|[.,]\d)))",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"(?:[ -][^\W\d]+){1,3}")
_FILLERS = frozenset(
    re.findall(r"\w+", "a an and are at by for from had has have in is new of on or per the to was were")
)


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: float
    unit: str
    """`percent`, `money`, `year` or `count`."""
    bound: str
    counted: frozenset[str]
    """The words that follow it, which say what it counts."""

    def agrees_with(self, evidence: "Quantity") -> bool:
        if self.unit == "year" and not self.bound:
            return self.value == evidence.value
        low, high, _ = _BOUNDS.get(self.bound, (1 - _ROUNDING, 1 + _ROUNDING, 1))
        found = evidence.value * _BOUNDS.get(evidence.bound, (0, 0, 1))[2]
        same = (self.value, self.bound) == (evidence.value, evidence.bound)
        return same or low * self.value <= found <= high * self.value


def quantities(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        value, unit = _measure(found)
        following = _COUNTED.match(text, found.end())
        words = re.findall(r"\w+", following[0].lower()) if following else []
        said = (found["bound"] or "").lower()
        # "Over ten years" is a span of time more often than a bound.
        plain = unit == "year" or (said == "over" and words[:1] in (["years"], ["months"], ["weeks"], ["decades"]))
        bound = next((each for each in _BOUNDS if said in each.split("|") and not plain), "")
        start = found.end("bound") + 1 if said and plain else found.start()
        if (found[0].lower(), unit) != ("one", "count") and math.isfinite(value):
            counted = frozenset(word.removesuffix("s") for word in words if word not in _FILLERS)
            yield Quantity(start, found.end(), value, unit, bound, counted)


def _measure(found: re.Match[str]) -> tuple[float, str]:
    if found["part"]:
        return 100 * _value(found["parts"] or "one") / _PARTS[found["part"].lower()], "percent"
    if found["all"]:
        return 100 * _value(found["some"]) / (_value(found["all"]) or math.nan), "percent"
    value = _value(found["count"]) * _SHORT_SCALES.get((found["short"] or "").lower(), 1)
    if found["percent"]:
        return value, "percent"
    if found["currency"] or found["money"]:
        return value, "money"
    return value, "year" if re.fullmatch(r"(?:1[5-9]|20)\d\d", found["count"]) and not found["short"] else "count"


def _value(count: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", count.lower().replace(",", "")):
        if word in _SCALES:
            group = (group or 1) * _SCALES[word]
            total, group = (total + group, 0) if _SCALES[word] >= 1e3 else (total, group)
        elif word == "half":
            group = 0.5
        elif word not in ("a", "and"):
            group += _WORDS[word] if word in _WORDS else float(word)
    return total + group
