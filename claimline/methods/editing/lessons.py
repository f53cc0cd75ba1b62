"""Wrong claims, each with its evidence and its smallest correction. They are invented, and model-written."""

from pydantic import BaseModel

from claimline.methods.detection.rivals import read_rivals
from claimline.system.digests import fraction
from claimline.system.fingerprints import PACKAGE
from claimline.text.files import read_json_lines

_HELD_OUT_SHARE = 0.04


class Lesson(BaseModel):
    claim: str
    evidence: str
    correction: str


def read_lessons(count: int | None) -> tuple[list[Lesson], list[Lesson]]:
    """`count` to learn from, or all; and some to validate on, which the detector has not met either."""
    written = [lesson for _, lesson in read_json_lines(PACKAGE / "resources/lessons/corrections.jsonl", Lesson)]
    training = [lesson for lesson in written if fraction(lesson.claim) >= _HELD_OUT_SHARE]
    for rivals in read_rivals():
        training.append(Lesson(claim=rivals.rival_claim, evidence=rivals.evidence, correction=rivals.claim))
        training.append(Lesson(claim=rivals.claim, evidence=rivals.rival_evidence, correction=rivals.rival_claim))
    validation = [lesson for lesson in written if fraction(lesson.claim) < _HELD_OUT_SHARE]
    return sorted(training, key=lambda lesson: fraction(lesson.evidence))[:count], validation[
        : count and 1 + count // 10
    ]
