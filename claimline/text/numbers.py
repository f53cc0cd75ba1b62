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

# The values that a number so worded stands for, as multiples of it.
_BOUNDS = {
    "no more than|not more than|at most|up to": (0, 1),
    "no fewer than|no less than|at least": (1, math.inf),
    "more than|greater than|in excess of|upwards of|over|above": (1.0001, math.inf),
    "fewer than|less than|under|below": (0, 0.9999),
    "nearly|almost|close to|just under": (0.88, 1.02),
    "about|around|roughly|approximately|an estimated|some": (0.9, 1.1),
}
_ROUNDING = 0.02
_EXACT_BELOW = 1000

_WORD, _SCALE, _PART = ("(?:{})".format("|".join(sorted(table, reverse=True))) for table in (_WORDS, _SCALES, _PARTS))
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,9})?"
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})|{_WORD})\b"
_COUNT = (
    rf"(?:{_DIGITS}|{_UNDER_100}|(?:half )?a(?= {_SCALE}))"
    rf"(?:(?:[ -]{_SCALE}\b){{1,2}}(?: (?:and )?{_UNDER_100})?){{0,5}}"
)
_CURRENCY = r"(?:(?:US|A|C)?[$£€¥₹]|USD|EUR|GBP|Rs\.?)"
_QUANTITY = re.compile(
    rf"(?<![\w.,\u2212^])(?<![a-z (^]-)(?:(?P<bound>{'|'.join(_BOUNDS)}) )?(?:"
    rf"(?P<some>{_COUNT}) (?:in|out of)(?: every)? (?!(?:1[5-9]|20)\d\d\b)(?P<all>{_COUNT})\b"
    rf"|(?:(?:a|(?P<parts>{_WORD}))[ -]|(?=half))(?P<part>{_PART})s?(?= of\b| the\b| its\b| their\b| all\b)"
    rf"|(?P<minus>[-\u2212](?=[\d$£€]))?(?P<currency>{_CURRENCY} ?)?(?P<count>{_COUNT})"
    r"(?P<short>k|bn|(?(currency)m|(?!)))?(?:(?P<points>[ -]percent(?:age)?[ -]points?\b| ?pp\b)"
    r"|(?P<percent> ?%| per ?cent\b)|(?P<money> (?:dollars|pounds|euros)\b)|(?![\w^]|[.,]\d)))",
    re.IGNORECASE | re.ASCII,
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
    """`percent`, `points` (percentage points), `money`, `year` or `count`."""
    bound: str
    counted: frozenset[str]
    """The words that follow it, which say what it counts."""

    def agrees_with(self, evidence: "Quantity") -> bool:
        """Whether all that the evidence allows bears this number out."""
        if (self.value, self.bound) == (evidence.value, evidence.bound):
            return True
        low, high = self._allowed() or self._rounded()
        least, most = evidence._allowed() or (evidence.value, evidence.value)
        if least > 0 and most < math.inf:
            least = most = evidence.value * (0.999 if "nearly" in evidence.bound else 1)
        return low <= least and most <= high

    def _allowed(self) -> tuple[float, float] | None:
        if not self.bound or self.value <= 0:
            return None
        low, high = _BOUNDS[self.bound]
        return low * self.value, high * self.value

    def _rounded(self) -> tuple[float, float]:
        slack = _ROUNDING * abs(self.value)
        if abs(self.value) < _EXACT_BELOW or self.unit == "year":
            slack = min(slack, 0.49)
        return self.value - slack, self.value + slack


def quantities(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        value, unit = _measure(found)
        following = _COUNTED.match(text, found.end())
        words = re.findall(r"\w+", following[0].lower()) if following else []
        said = (found["bound"] or "").lower()
        unit = "count" if unit == "year" and said.endswith((" than", " least", " most")) else unit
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
    value = -value if found["minus"] else value
    if found["percent"] or found["points"]:
        return value, "points" if found["points"] else "percent"
    if found["currency"] or found["money"]:
        return value, "money"
    is_year = re.fullmatch(r"(?:1[5-9]|20)\d\d", found["count"]) and not (found["short"] or found["minus"])
    return value, "year" if is_year else "count"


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
