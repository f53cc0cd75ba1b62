"""Training pairs in plain evidence, which has no fact-checker's tone. They are invented, and model-written.

Each lesson gives a claim every verdict, so that only the evidence's bearing on it tells them apart.
"""

import random
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from claimline.labels import UNVERIFIED
from claimline.methods.detection.corrected import Corrected, read_corrected
from claimline.methods.detection.detector import Taught
from claimline.methods.detection.reserve import is_reserved
from claimline.methods.detection.rivals import Rivals, read_rivals
from claimline.system.digests import fraction
from claimline.system.fingerprints import PACKAGE
from claimline.text.files import read_json_lines
from claimline.text.numbers import quantities

_CONTRASTS = (", but ", ", although ", ", though ", ". However, ", ". But ", "; ", ", yet ")
_ADDITIONS = (", and ", "; ", ". Also, ")
_PADDINGS = (*[0] * 14, 1, 1, 1, 2, 3, 7)
_FACTORS = (0.05, 0.2, 0.35, 0.5, 2, 3.7, 10)


class Lesson(BaseModel):
    claim: str
    confirms: str
    refutes: str
    changes: str
    """Read after `confirms`, it makes the claim a half-truth."""
    harmless: str
    same_subject: str


class _Triple(BaseModel):
    """Its half-truth is woven into the evidence, where a lesson's follows the confirmation."""

    claim: str
    confirms: str
    qualifies: str
    refutes: str


def read_lessons() -> list[Lesson]:
    return [lesson for _, lesson in read_json_lines(PACKAGE / "resources/lessons/detection.jsonl", Lesson)]


def lesson_pairs(count: int | None, seed: int, *, reserved: bool = False) -> list[Taught]:
    """From `count` lessons, or all: of the detector's own, or of those reserved for the judge."""
    lessons = read_lessons()
    triples = [triple for _, triple in read_json_lines(PACKAGE / "resources/lessons/triples.jsonl", _Triple)]
    qualified = [each for each in read_corrected() if each.only_qualifies]
    every: list[Lesson | _Triple | Rivals | Corrected] = [*lessons, *triples, *read_rivals(), *qualified]
    every = [entry for entry in every if is_reserved(entry.claim) == reserved]
    fillers, dice = [lesson.same_subject for lesson in lessons], random.Random(seed)
    taught: list[Taught] = []
    for entry in sorted(every, key=lambda item: fraction(item.claim))[:count]:
        match entry:
            case Lesson():
                taught += _from_lesson(entry, fillers, dice)
            case _Triple():
                taught += _from_triple(entry, fillers, dice)
            case Rivals():
                taught += _from_rivals(entry)
            case Corrected():
                taught.append(Taught(entry.claim, entry.evidence, "half-true"))
                taught.append(Taught(entry.correction, entry.evidence, "true"))
    return taught


def with_another_number(claim: str, evidence: str, dice: random.Random) -> str | None:
    """Evidence that bore out the claim's one number, and now conflicts with it."""
    claimed = list(quantities(claim))
    if len(claimed) != 1 or claimed[0].unit in ("year", "points"):
        return None
    agreeing = [each for each in quantities(evidence) if each.unit == claimed[0].unit and claimed[0].agrees_with(each)]
    if len(agreeing) != 1:
        return None
    (old,) = agreeing
    value = round(float(f"{old.value * dice.choice(_FACTORS):.2g}"))
    digits = f"{value / 1e6:g} million" if 1e6 <= value < 1e9 else f"{value:,}"
    spelt = {"percent": f"{digits} percent", "money": f"${digits}"}.get(old.unit, digits)
    changed = evidence[: old.start] + spelt + evidence[old.end :]
    return changed if value and not any(map(claimed[0].agrees_with, quantities(changed))) else None


def _from_rivals(rivals: Rivals) -> Iterator[Taught]:
    for claim, supporting, refuting in (
        (rivals.claim, rivals.evidence, rivals.rival_evidence),
        (rivals.rival_claim, rivals.rival_evidence, rivals.evidence),
    ):
        yield from (Taught(claim, supporting, "true"), Taught(claim, refuting, "false"))


def _from_triple(triple: _Triple, fillers: Sequence[str], dice: random.Random) -> Iterator[Taught]:
    for text, verdict in ((triple.confirms, "true"), (triple.qualifies, "half-true"), (triple.refutes, "false")):
        yield Taught(triple.claim, text, verdict)
        # These two are the hard ones to tell apart.
        if verdict != "false":
            yield Taught(triple.claim, _padded(text, dice.sample(fillers, 8), dice), verdict)


def _from_lesson(lesson: Lesson, fillers: Sequence[str], dice: random.Random) -> Iterator[Taught]:
    def join(first: str, second: str, *, contrasts: float) -> str:
        if dice.random() < contrasts:
            return first.rstrip(".") + dice.choice(_CONTRASTS) + second
        return first.rstrip(".") + dice.choice((". ", ". ", ". ", ". ", *_ADDITIONS)) + second

    refuted = join(lesson.refutes, lesson.harmless, contrasts=0.1) if dice.random() < 0.35 else lesson.refutes
    texts = [
        (lesson.confirms, "true"),
        (join(lesson.confirms, lesson.harmless, contrasts=0.08), "true"),
        (join(lesson.confirms, lesson.changes, contrasts=0.1), "half-true"),
        (refuted, "false"),
    ]
    if dice.random() < 0.6:
        texts.append((join(lesson.confirms, lesson.changes, contrasts=1), "half-true"))
    if dice.random() < 0.5:
        texts.append((lesson.same_subject, UNVERIFIED))
    if changed := with_another_number(lesson.claim, lesson.confirms, dice):
        texts.append((changed, "false"))
    for text, verdict in texts:
        yield Taught(lesson.claim, _padded(text, [lesson.same_subject, *dice.sample(fillers, 7)], dice), verdict)
    # A claim that states the catch itself leaves nothing out, and one that states something else still does.
    if dice.random() < 0.55:
        stated, verdict = (lesson.changes, "true") if dice.random() < 0.8 else (lesson.harmless, "half-true")
        whole = f"{lesson.claim.rstrip('.')}, but {stated[0].lower()}{stated[1:]}"
        evidence = join(lesson.confirms, lesson.changes, contrasts=0.4)
        yield Taught(whole, evidence if verdict == "true" else f"{evidence} {stated}", verdict)


def _padded(text: str, fillers: Sequence[str], dice: random.Random) -> str:
    parts = [text]
    for filler in dice.sample(fillers, dice.choice(_PADDINGS)):
        parts.insert(dice.randint(0, len(parts)), filler)
    return " ".join(parts)
