"""What makes two claims differ, however alike their words are."""

import calendar
import re
from collections.abc import Sequence

from claimline.search.earlier.wording import terms
from claimline.text.numbers import Quantity, quantities
from claimline.text.sentences import split_sentences

_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\. ?\d| (?:more|less|fewer) than|,)|never|none|nobody|nothing|neither|cannot"
    r"|(?:fail|refus)(?:e?s|ed) to)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[;:\u2014]|,? (?:but|because|although|while|if|so) ")
_NEGATED_WORDS = 6
_APPROXIMATE = ("about", "nearly")
_OPPOSITES = [
    [re.compile(rf"\b(?:{side})\b", re.IGNORECASE) for side in pair]
    for pair in (
        (
            "rose|ris(?:es?|en|ing)|increas(?:e[sd]?|ing)|grew|grow(?:s|n|ing)?|rais(?:e[sd]?|ing)|up|doubled",
            "fell|fall(?:s|en|ing)?|(?:decreas|declin|reduc)(?:e[sd]?|ing)|drop(?:s|ped)?|cuts?|lowered|down|halved",
        ),
        ("more|higher|highest|most|larger|largest", "less|fewer|lower|lowest|least|fewest|smaller|smallest"),
        ("(?:vot(?:e[sd]?|ing)) for|support(?:s|ed)?", "(?:vot(?:e[sd]?|ing)) against|oppos(?:e[sd]?)"),
        ("open(?:s|ed)?", "clos(?:e[sd]?)|shut"),
        ("won|wins?", "lost|loses?"),
        ("legal", "illegal"),
    )
]
_MONTH = re.compile(rf"(?<=\w )(?:{'|'.join(calendar.month_name[1:])})\b")
_NAME = re.compile(r"\b[A-Z][^\W\d_]+")
_SHARED_BESIDE_NAMES = 0.75


def differ(claim: str, earlier: str) -> bool:
    """A long post is compared by the sentence that has most of the earlier claim's words."""
    if _other_figure(list(quantities(claim)), list(quantities(earlier))):
        return True
    our_months, their_months = set(_MONTH.findall(claim)), set(_MONTH.findall(earlier))
    if our_months - their_months and their_months - our_months:
        return True
    wanted = terms(earlier)
    nearest = max(split_sentences(claim) or [claim], key=lambda sentence: len(terms(sentence) & wanted))
    return (
        _denies(nearest, wanted) != _denies(earlier, terms(nearest))
        or _opposed(nearest, earlier)
        or _other_name(claim, earlier)
    )


def _other_figure(ours: Sequence[Quantity], theirs: Sequence[Quantity]) -> bool:
    """Each has a figure that the other lacks, and the two are of one kind. One more figure is only more detail."""

    def unmatched(some: Sequence[Quantity], others: Sequence[Quantity]) -> set[str]:
        return {each.unit.replace("points", "percent") for each in some if not any(_same(each, o) for o in others)}

    return bool(unmatched(ours, theirs) & unmatched(theirs, ours))


def _same(one: Quantity, other: Quantity) -> bool:
    if {one.unit, other.unit} == {"points", "percent"}:
        return False
    agree = one.agrees_with(other) or other.agrees_with(one)
    if one.value == other.value:
        return agree or not (one.bound and other.bound)
    return agree and one.unit == other.unit and any(word in one.bound + other.bound for word in _APPROXIMATE)


def _denies(text: str, shared: frozenset[str]) -> bool:
    """Whether it negates something of which the other claim speaks."""
    for clause in _CLAUSE.split(text):
        for found in _NEGATION.finditer(clause):
            negated = terms(" ".join(clause[found.end() :].split()[:_NEGATED_WORDS]))
            if 2 * len(negated & shared) >= len(negated) > 0 or (not negated and terms(clause) <= shared):
                return True
    return False


def _opposed(one: str, other: str) -> bool:
    sides = ([[bool(side.search(text)) for side in pair] for text in (one, other)] for pair in _OPPOSITES)
    return any(sorted(found) == [[False, True], [True, False]] for found in sides)


def _other_name(one: str, other: str) -> bool:
    """The same statement, of another person or place."""
    ours, theirs = terms(one), terms(other)
    our_names, their_names = terms(" ".join(_NAME.findall(one))), terms(" ".join(_NAME.findall(other)))
    rest = (ours | theirs) - (our_names - theirs) - (their_names - ours)
    swapped = bool(our_names - theirs and their_names - ours)
    return swapped and len(ours & theirs) >= _SHARED_BESIDE_NAMES * len(rest)
