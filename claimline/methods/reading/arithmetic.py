"""How much: a claim's figures against the evidence's. The reader cannot count, so the sums are done for it.

The evidence is never changed. What follows from its figures is put after it as a note, and where a figure of the
evidence bears out the claim's, the claim is read a second time with that figure.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from claimline.methods.reading.words import share_in, stems, wordy
from claimline.text.numbers import Quantity, quantities

_UP = r"rose|rises?|risen|rising|raise[sd]?|grew|grown|grows?|growth|increas\w+|climb\w+|jump\w+|soar\w+|surge[sd]?"
_UP += r"|up(?! to)|higher|gain\w*"
_DOWN = r"fell|falls?|fallen|falling|drop\w*|declin\w+|decreas\w+|shr[aiu]nk\w*|cuts?|reduc\w+|down|lower|plung\w+"
_TIMES = {"halv": 0.5, "doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4}
_SPELT = {0.5: "halve", 2: "double", 3: "triple", 4: "quadruple"}
_MULTIPLE = re.compile(
    rf"\b(?:(?P<bound>more than|at least|nearly|almost) )?(?:(?P<verb>{'|'.join(_TIMES)})(?:e[ds]?|ing)?"
    r"|(?:by|in) half(?! an? ))\b",
    re.IGNORECASE | re.ASCII,
)
TREND = re.compile(rf"\b(?:{_UP}|{_DOWN})\b|{_MULTIPLE.pattern}", re.IGNORECASE)
_RISES, _FALLS = (re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for words in (_UP, _DOWN))
_MAJORITY = re.compile(r"(?<!the )(?<!at )\bmost\b|\bmajority\b|\bminority\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|no)\b(?! (?:more|fewer|less))|n't", re.IGNORECASE)
_IS_A_CHANGE = re.compile(rf"\b(?:by|{_UP}|{_DOWN})(?: an average of)? $", re.IGNORECASE)
"""What stands before a figure that is itself a change, and no level."""
_AFTER_THE_OLD = re.compile(r"[^.;,\d]{0,30}\b(?:before|earlier|previous|ago)\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY_OF_MONTH = re.compile(rf"\b\d{{1,2}}(?= {_MONTH}\b)|\b{_MONTH} \d{{1,2}}\b")
_OF = r" (?:out of|of|among)(?: [^\s\d]+){0,3} "
_SHARES = ("percent", "points")
_SAME_SIZE = 2
"""A figure that is more times the claim's than this, or less, is taken for something else unless a word says so."""
_SLACK = 0.07
_SAME_MATTER = 0.4


@dataclass(frozen=True)
class Sums:
    claimed: int = 0
    """The claim's figures, apart from its dates."""
    borne_out: int = 0
    conflicting: int = 0
    """Those that are not borne out, and for which the evidence has another figure of the same thing."""
    wrong_unit: bool = False
    """The right digits, but percent for percentage points, or a rise for a fall."""
    worked: int = 0
    """1 if a change or a share that was worked out agrees with the claim, and -1 if it does not."""
    note: str = ""
    restated: str | None = None


class _Change(NamedTuple):
    old: float
    new: float
    unit: str


def compare(claim: str, sentences: Sequence[str], deciding: str) -> Sums:
    """Sums are done only on the `deciding` text, since one on other figures would mislead."""
    claimed = _figures(claim)
    found = [(text, each) for text in sentences for each in _figures(text, years=True)]
    note, worked = _worked_out(claim, claimed, deciding)
    restated, borne_out, conflicting, wrong_unit = claim, 0, 0, False
    for wanted in reversed(claimed):
        # A level that something moved from or to says nothing of the size of the move.
        equal = [each for text, each in found if abs(each.value) == abs(wanted.value) and not _is_a_level(each, text)]
        in_the_note = [each for each in quantities(note) if each.value == wanted.value]
        rivals = [(text, each) for text, each in found if _may_be_the_same(wanted, each)]
        agreeing = [(text, each) for text, each in rivals if _bears_out(each, wanted)]
        opposed = _RISES.search(claim) and not _FALLS.search(claim) and equal and all(each.value < 0 for each in equal)
        if opposed and wanted.value > 0:
            wrong_unit, conflicting = True, conflicting + 1
        elif agreeing:
            borne_out += 1
            text, nearest = min(agreeing, key=lambda pair: abs(abs(pair[1].value) - wanted.value))
            said, asserted = text[nearest.start : nearest.end], claim[wanted.start : wanted.end]
            if nearest.value > 0 and (_digits(said) != _digits(asserted) or wanted.bound != nearest.bound):
                of = " of" * bool(re.search(r" (?:in|out of) ", asserted) and "%" in said.replace("percent", "%"))
                restated = restated[: wanted.start] + said + of + restated[wanted.end :]
        elif any(_bears_out(each, wanted) for each in quantities(note) if each.unit == wanted.unit):
            borne_out += 1
        else:
            conflicting += bool(rivals)
            wrong_unit |= any({each.unit, wanted.unit} == set(_SHARES) for each in (*equal, *in_the_note))
    sound = restated != claim and not _NEGATION.search(claim)
    return Sums(len(claimed), borne_out, conflicting, wrong_unit, worked, note, restated if sound else None)


def unconfirmed(claim: str, sentences: Sequence[str]) -> list[Quantity]:
    """The claim's figures and years that no sentence bears out."""
    found, falls = [each for text in sentences for each in _figures(text, years=True)], bool(_FALLS.search(claim))

    def confirms(given: Quantity, wanted: Quantity) -> bool:
        alike = given.unit == wanted.unit or not {given.unit, wanted.unit} & set(_SHARES)
        return alike and (falls or given.value * wanted.value >= 0) and _bears_out(given, wanted)

    return [wanted for wanted in _figures(claim, years=True) if not any(confirms(each, wanted) for each in found)]


def rivals_of(wanted: Quantity, claim: str, sentence: str) -> list[Quantity]:
    """The sentence's figures that could stand in the place of one of the claim's, the likeliest first."""
    stated = {(each.value, each.unit) for each in quantities(claim)}

    def likeness(given: Quantity) -> tuple[bool, int]:
        same_digits = _digits(sentence[given.start : given.end]) == _digits(claim[wanted.start : wanted.end]) != ""
        shared = len(wanted.counted & given.counted) + len(words_around(wanted, claim) & words_around(given, sentence))
        return same_digits, shared

    rivals = [
        each
        for each in _figures(sentence, years=True)
        if (each.value, each.unit) not in stated
        and (each.unit == wanted.unit or ({each.unit, wanted.unit} == set(_SHARES) and each.value == wanted.value))
    ]
    return sorted(rivals, key=likeness, reverse=True)


def words_around(figure: Quantity, text: str) -> frozenset[str]:
    return stems(" ".join([*text[: figure.start].split()[-5:], *text[figure.end :].split()[:3]]))


def _figures(text: str, *, years: bool = False) -> list[Quantity]:
    """With `years`, also what looks like one, since "1800 staff" does."""
    days = [found.span() for found in _DAY_OF_MONTH.finditer(text)]
    figures = (each for each in quantities(text) if years or each.unit != "year")
    return [each for each in figures if not any(start < each.end <= end for start, end in days)]


def _is_a_level(figure: Quantity, text: str) -> bool:
    return bool(re.search(r"\b(?:from|to|at|was|is|were|are) $", text[max(0, figure.start - 6) : figure.start]))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).rstrip("0")


def _may_be_the_same(wanted: Quantity, given: Quantity) -> bool:
    if wanted.unit != given.unit and (wanted.unit in _SHARES or given.unit in _SHARES):
        return False
    if wanted.counted & given.counted and wanted.unit not in _SHARES:
        return True
    if given.unit == "year":
        return False
    size = abs(given.value / wanted.value) if wanted.value else 1 + abs(given.value)
    return 1 / _SAME_SIZE <= size <= _SAME_SIZE or (wanted.unit == given.unit != "count" and not wanted.bound)


def _bears_out(given: Quantity, wanted: Quantity) -> bool:
    """ "Up to 500" leads one to expect hundreds, so 2 does not bear it out."""
    size = abs(given.value) if wanted.value >= 0 else given.value
    return wanted.agrees_with(replace(given, value=size)) and (wanted.value <= 0 or size >= wanted.value / _SAME_SIZE)


def _worked_out(claim: str, claimed: Sequence[Quantity], text: str) -> tuple[str, int]:
    """A note, and whether it agrees with the claim."""
    matter = wordy(stems(TREND.sub(" ", claim))) - stems("percent year month")
    if share_in(matter, text) < _SAME_MATTER:
        return "", 0
    if TREND.search(claim) and not _MULTIPLE.search(text) and len(changes := list(_changes(text))) == 1:
        return _note_on(changes[0], claim)
    of_most = bool(_MAJORITY.search(claim))
    if (of_most or any(each.unit == "percent" for each in claimed)) and (share := _share(text)):
        side = ", so most" if share > 50 else ", so a minority" if share < 50 else ""
        return f"That is {_spelt(share)} percent{side * of_most}.", 0
    return "", 0


def _note_on(change: _Change, claim: str) -> tuple[str, int]:
    ratio, step = change.new / change.old, abs(change.new - change.old)
    if ratio == 1:
        return "That is no change.", 0
    amount = f"{_spelt(step)} percentage points" if change.unit == "percent" else _spelt(step)
    relative = f"{_spelt(100 * abs(ratio - 1))} percent" + " in relative terms" * (change.unit == "percent")
    note = f"That is a {'rise' if ratio > 1 else 'fall'} of {amount}, or {relative}."
    multiple = _MULTIPLE.search(claim)
    hedged = _NEGATION.search(claim) or re.search(r"\b(?:less than|failed to)\b", claim, re.IGNORECASE)
    # To rise by half is not to halve.
    if not multiple or hedged or not (multiple["verb"] or _FALLS.search(claim)):
        return note, 0
    times = _TIMES[(multiple["verb"] or "halv").lower()]
    reached = ratio / times if times > 1 else (1 - ratio) / times
    bound = (multiple["bound"] or "").lower()
    least = {"more than": 1.001, "at least": 1, "nearly": 1 - 2 * _SLACK, "almost": 1 - 2 * _SLACK}.get(
        bound, 1 - _SLACK
    )
    agrees = reached >= least and (bound in ("more than", "at least") or reached <= 1.25)
    if agrees:
        return f"{note} It {f'{bound} '.lstrip()}{_SPELT[times]}d.", 1
    return (f"{note} It did not {_SPELT[times]}.", -1) if reached < least else (note, 0)


def _changes(text: str) -> Iterator[_Change]:
    """Neighbouring figures of one thing at two times, where the words say which came first."""
    for first, second in pairwise(_figures(text)):
        is_span = text[: first.start].endswith(("from ", "From ")) and text[: second.start].endswith(" to ")
        alike = first.unit == second.unit != "points" or (is_span and first.unit == "count")
        if not alike or min(first.value, second.value) <= 0 or not 1e-3 < first.value / second.value < 1e3:
            continue
        named_alike = (
            first.counted & second.counted or first.unit != "count" or not second.counted - {"last", "year", "before"}
        )
        years = _year_of(first, text), _year_of(second, text)
        if re.search(r"\b(?:rang|var[yi])\w* from $", text[: first.start]):
            continue
        if is_span:
            yield _Change(first.value, second.value, second.unit)
        elif _IS_A_CHANGE.search(text[: first.start]):
            continue
        elif text[: second.start].endswith(" from ") or (named_alike and _AFTER_THE_OLD.match(text, second.end)):
            yield _Change(second.value, first.value, first.unit)
        elif named_alike and all(years) and years[0] != years[1]:
            old, new = (first, second) if years[0] < years[1] else (second, first)
            yield _Change(old.value, new.value, first.unit)


def _year_of(figure: Quantity, text: str) -> int:
    """The year that follows it before any other figure or clause, or else the last before it. 0 for none."""
    following = re.match(rf"[^\d.;,]{{0,40}}({_YEAR.pattern})", text[figure.end :])
    return int(following[1] if following else ["0", *_YEAR.findall(text[: figure.start])][-1])


def _share(text: str) -> float | None:
    """In percent, from a part and the whole that it is "of"."""
    figures = _figures(text)
    if any(each.unit == "percent" for each in figures):
        return None
    for first, second in pairwise(each for each in figures if each.unit == "count" and each.value > 0):
        if first.value < second.value and re.fullmatch(rf"(?: \w+){{0,2}}{_OF}", text[first.end : second.start]):
            return 100 * first.value / second.value
        if first.value > second.value and re.search(rf"(?:^|[.,;]){_OF}$", f" {text[: first.start]}", re.IGNORECASE):
            return 100 * second.value / first.value
    return None


def _spelt(number: float) -> str:
    return (
        f"{number:,.0f}"
        if number >= 20
        else f"{round(number, 2 if round(number, 2) == round(number, 6) or number < 1 else 1):g}"
    )
