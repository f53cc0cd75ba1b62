"""A claim's numbers against the evidence's. A small network can see that two numbers are the same, but cannot count."""

from typing import NamedTuple

from claimline.text.numbers import Quantity, quantities


class Compared(NamedTuple):
    evidence: str
    """With each number that bears out one of the claim's spelt as the claim spells it."""
    agreeing: int
    conflicting: int
    """The claim's numbers that none bears out, though the evidence gives a figure of the same kind."""
    missing: int


def compare_numbers(claim: str, evidence: str) -> Compared:
    given = list(quantities(evidence))
    respelt: dict[Quantity, str] = {}
    conflicting = missing = 0
    claimed = list(quantities(claim))
    for wanted in claimed:
        rivals = _rivals(wanted, given)
        if agreeing := [each for each in rivals if wanted.agrees_with(each)]:
            nearest = min(agreeing, key=lambda each: abs(each.value - wanted.value))
            respelt.setdefault(nearest, claim[wanted.start : wanted.end])
        elif rivals:
            conflicting += 1
        else:
            missing += 1
    for each in sorted(respelt, key=lambda each: -each.start):
        evidence = evidence[: each.start] + respelt[each] + evidence[each.end :]
    return Compared(evidence, len(claimed) - conflicting - missing, conflicting, missing)


def _rivals(wanted: Quantity, given: list[Quantity]) -> list[Quantity]:
    """The evidence's figures for the same thing: those that name it, or else the first of the same unit."""
    alike = [each for each in given if each.unit == wanted.unit]
    if wanted.unit == "year":
        return alike
    equal = [each for each in given if each.value == wanted.value and {each.unit, wanted.unit} != {"percent", "count"}]
    return [*equal, *([each for each in alike if each.counted & wanted.counted] or alike[:1])]
