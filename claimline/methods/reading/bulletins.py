"""Invented statistical bulletins, with claims about them. Their many figures in like sentences confuse a reader."""

import random
from collections.abc import Iterator

_MEASURES = (
    "retail sales", "house prices", "exports of goods", "average weekly pay", "factory output", "rail journeys",
    "hotel bookings", "electricity use", "car registrations", "school enrolment", "hospital admissions", "milk yields",
    "business failures", "recorded thefts", "water consumption", "air freight", "private rents", "timber production",
)  # fmt: skip
_COUNTS = (
    ("people", "were looking for work", "graduates"),
    ("households", "received housing support", "pensioners"),
    ("adults", "had no bank account", "teenagers"),
    ("workers", "belonged to a union", "nurses"),
    ("patients", "were waiting for treatment", "infants"),
)
_PLACES = ("Orvane", "Tessland", "Marrow County", "Vellmark", "East Quarrin")
_WORDS = {True: ("rose", "increased", "grew", "went up"), False: ("fell", "decreased", "declined", "dropped")}
_CASES = 6


def bulletin_cases(seed: int) -> Iterator[tuple[str, str, str]]:
    """Each is a claim, the bulletin, and a label."""
    dice = random.Random(seed)
    year, (*reported, absent) = dice.randint(2012, 2024), dice.sample(_MEASURES, 5)
    changes = {name: (dice.random() < 0.5, dice.randint(11, 189) / 10) for name in reported}
    (who, state, subgroup), many = dice.choice(_COUNTS), dice.randint(120, 940) * 1000

    def changed(name: str, rose: bool, amount: str) -> str:
        return f"{name.capitalize()} {dice.choice(_WORDS[rose])}{amount} in {year}"

    sentences = [
        changed(name, rose, f" by {size}{dice.choice(('%', ' percent'))}")
        + dice.choice(
            (".", ".", f", after a change of {dice.randint(2, 60) / 10}% in {year - 1}.", ", the office said.")
        )
        for name, (rose, size) in changes.items()
    ]
    sentences.append(f"An estimated {many:,} {who} {state} in {year}.")
    text = f"{dice.choice(_PLACES)} in figures, {year}\n\n{' '.join(dice.sample(sentences, len(sentences)))}"

    name, other = reported[:2]
    rose, size = changes[name]
    cases = [
        (changed(name, rose, f" {size} percent"), "supported"),
        (changed(name, rose, f" by more than {int(size - 0.1)} percent"), "supported"),
        (changed(name, rose, ""), "supported"),
        (f"About {round(many, -4):,} {who} {state} in {year}", "supported"),
        (changed(name, not rose, dice.choice(("", f" by {size} percent"))), "refuted"),
        (changed(name, rose, f" by {size * dice.choice((2, 3, 10)):.0f} percent"), "refuted"),
        (f"More than {2 * round(many, -4):,} {who} {state} in {year}", "refuted"),
        (changed(absent, rose, f" by {size} percent"), "unproven"),
        (changed(absent, dice.random() < 0.5, f" by {dice.randint(20, 40)} percent"), "unproven"),
        (f"{many:,} {subgroup} {state} in {year}", "unsupported"),
    ]
    if changes[other][1] != size:
        cases.append((changed(name, rose, f" by {changes[other][1]} percent"), "partly-refuted"))
    return ((f"{claim}.", text, label) for claim, label in dice.sample(cases, _CASES))


def sum_cases(seed: int) -> Iterator[tuple[str, str, str]]:
    """The same, with one sentence whose figures must be worked out."""
    dice = random.Random(f"sums {seed}")
    year, name, (who, state, _) = dice.randint(2012, 2024), dice.choice(_MEASURES), dice.choice(_COUNTS)
    old, factor = dice.randint(12, 90) * 20, dice.choice((0.5, 0.8, 1.1, 1.25, 2, 3))
    new, rose, subject = round(old * factor), factor > 1, f"The index of {name}"
    levels = dice.choice(
        (
            f"{subject} stood at {old:,} in {year - 4} and {new:,} in {year}.",
            f"{subject} went from {old:,} to {new:,}.",
            f"{subject} was {new:,} in {year}, against {old:,} a year earlier.",
        )
    )
    multiples, change = {0.5: "halved", 2: "doubled", 3: "tripled"}, f"{abs(factor - 1):.0%}"
    times = dice.choice([factor, *multiples] if factor in multiples else list(multiples))
    whole, share, rate = dice.randint(4, 40) * 100, dice.choice((15, 30, 40, 60, 75, 90)), dice.randint(6, 30)
    counted = f"Of the {whole:,} {who} surveyed, {whole * share // 100:,} {state}."
    rates = f"The share of {who} who {state} rose from {rate}% to {rate + 4}%."
    cases = [
        (f"{subject} {multiples[times]}", levels, "supported" if times == factor else "partly-refuted"),
        (f"{subject} {dice.choice(_WORDS[rose])}{dice.choice(('', f' by {change}'))}", levels, "supported"),
        (f"{subject} {dice.choice(_WORDS[not rose])}", levels, "refuted"),
        (f"Most of the {who} surveyed {state}", counted, "supported" if share > 50 else "refuted"),
        (f"{share}% of the {who} surveyed {state}", counted, "supported"),
        (f"The share of {who} who {state} rose by 4 percentage points", rates, "supported"),
    ]
    return ((f"{claim}.", text, label) for claim, text, label in dice.sample(cases, _CASES // 2))
