"""What makes two claims differ, however alike their words are."""

import calendar
import re
from collections.abc import Sequence

from claimline.search.earlier.wording import terms
from claimline.text.numbers import Quantity, quantities
from claimline.text.sentences import split_sentences

_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\. ?\d| (?:more|less|fewer) than|,)|never|none|nobody|nothing|neither|cannot"
    r"|(?:false|untrue|a myth) that|(?:fail|refus)(?:e?s|ed) to)\b|n['\u2019]t\b",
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
        ("doubled?", "tripled?|trebled?|quadrupled?"),
    )
]
_DENYING_PREFIXES = ("un", "il", "in", "im", "dis", "non")
_CURRENCY = re.compile(r"[$£€¥₹](?=\d)")
_MOVE = re.compile(r"\bfrom \D?([\d.,]*\d)\D{0,20}? to \D?([\d.,]*\d)")
_MONTH = re.compile(rf"(?<=\w )(?:{'|'.join(calendar.month_name[1:])})\b")
_NAME = re.compile(r"\b[A-Z][^\W\d_]+")
_SHARED_BESIDE_NAMES = 0.75


def differ(claim: str, earlier: str) -> bool:
    """A long post is compared by the sentence that has most of the earlier claim's words."""
    if _other_figure(list(quantities(claim)), list(quantities(earlier))):
        return True
    for pattern in (_MONTH, _CURRENCY, _MOVE):
        ours, theirs = set(pattern.findall(claim)), set(pattern.findall(earlier))
        if ours - theirs and theirs - ours:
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
        return {kind for each in some for kind in _kinds(each) if not any(_same(each, other) for other in others)}

    return bool(unmatched(ours, theirs) & unmatched(theirs, ours))


def _kinds(figure: Quantity) -> list[str]:
    """Millions of money are often written without their currency."""
    return [figure.unit.replace("points", "percent"), *["millions"] * (figure.value >= 1e6)]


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
    ours, theirs = (set(re.findall(r"[a-z]{4,}", text.lower())) for text in (one, other))
    prefixed = (
        prefix + word in denying - plain
        for plain, denying in ((ours, theirs), (theirs, ours))
        for word in plain - denying
        for prefix in _DENYING_PREFIXES
    )
    return any(sorted(found) == [[False, True], [True, False]] for found in sides) or any(prefixed)


def _other_name(one: str, other: str) -> bool:
    """The same statement, of another person or place."""
    ours, theirs = terms(one), terms(other)
    our_names, their_names = terms(" ".join(_NAME.findall(one))), terms(" ".join(_NAME.findall(other)))
    rest = (ours | theirs) - (our_names - theirs) - (their_names - ours)
    swapped = bool(our_names - theirs and their_names - ours)
    return swapped and len(ours & theirs) >= _SHARED_BESIDE_NAMES * len(rest)
