"""Wrong claims, each with its evidence and its smallest correction. They are invented, and model-written."""

from claimline.methods.detection.corrected import Corrected, read_corrected
from claimline.methods.detection.rivals import read_rivals
from claimline.system.digests import fraction

_RANKERS_SHARE = 0.07


def read_lessons(count: int | None) -> tuple[list[Corrected], list[Corrected]]:
    """`count` for the editor to learn from, or all; and some to validate on, which the detector has not met either."""
    training = [each for each in _lessons() if fraction(each.evidence) < 1 - _RANKERS_SHARE]
    return training[:count], read_corrected(held_out=True)[: count and 1 + count // 10]


def rankers_lessons(count: int) -> list[Corrected]:
    """The ranker must see how the editor does on claims that it has not learned."""
    return [each for each in _lessons() if fraction(each.evidence) >= 1 - _RANKERS_SHARE][:count]


def _lessons() -> list[Corrected]:
    lessons = read_corrected()
    for rivals in read_rivals():
        lessons.append(Corrected(claim=rivals.rival_claim, evidence=rivals.evidence, correction=rivals.claim))
        lessons.append(Corrected(claim=rivals.claim, evidence=rivals.rival_evidence, correction=rivals.rival_claim))
    return sorted(lessons, key=lambda lesson: fraction(lesson.evidence))
