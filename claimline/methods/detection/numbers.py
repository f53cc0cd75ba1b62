"""A claim's numbers against the evidence's. A small network can see that two numbers are the same, but cannot count."""

from claimline.text.numbers import Quantity, quantities

# How far from the claim's a figure may lie and still be taken for the same thing, if no word says so.
_AMONG_OTHERS = 2
_ALONE = 10


def respelt(evidence: str, claim: str) -> str:
    """The evidence, with each number that bears out one of the claim's spelt as the claim spells it."""
    given = list(quantities(evidence))
    spellings: dict[Quantity, str] = {}
    for wanted in quantities(claim):
        if agreeing := [each for each in _counterparts(wanted, given) if wanted.agrees_with(each)]:
            nearest = min(agreeing, key=lambda each: abs(each.value - wanted.value))
            spellings.setdefault(nearest, claim[wanted.start : wanted.end])
    for each in sorted(spellings, key=lambda each: -each.start):
        evidence = evidence[: each.start] + spellings[each] + evidence[each.end :]
    return evidence


def _counterparts(wanted: Quantity, given: list[Quantity]) -> list[Quantity]:
    """The evidence's figures for the same thing: those that name it, or else those of its unit and size."""
    # "1800 staff" looks like a year, and "5 million" may be money.
    comparable = [each for each in given if (each.unit == "percent") == (wanted.unit == "percent")]
    named = [each for each in comparable if each.counted & wanted.counted]
    equal = [each for each in comparable if each.value == wanted.value and "year" not in (each.unit, wanted.unit)]
    alike = [each for each in given if each.unit == wanted.unit]
    factor = _ALONE if len(alike) == 1 else _AMONG_OTHERS
    near = [each for each in alike if wanted.value / factor <= each.value <= wanted.value * factor]
    return [*equal, *(near if wanted.unit == "year" else []), *(named or near)]
