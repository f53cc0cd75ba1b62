"""Wrong claims, each with its evidence and its smallest correction. They are invented, and model-written."""

from pydantic import BaseModel

from claimline.detection.rivals import read_rivals
from claimline.digests import fraction
from claimline.fingerprints import PACKAGE
from claimline.text.files import read_json_lines

_HELD_OUT_SHARE = 0.04


class Lesson(BaseModel):
    claim: str
    evidence: str
    correction: str


def read_lessons(count: int | None) -> tuple[list[Lesson], list[Lesson]]:
    """`count` to learn from, or all; and some to validate on, which the detector has not met either."""
    written = [own for _, own in read_json_lines(PACKAGE / "editing/corrections.jsonl", Lesson)]
    training = [own for own in written if fraction(own.claim) >= _HELD_OUT_SHARE]
    for own in read_rivals():
        training.append(Lesson(claim=own.rival_claim, evidence=own.evidence, correction=own.claim))
        training.append(Lesson(claim=own.claim, evidence=own.rival_evidence, correction=own.rival_claim))
    validation = [own for own in written if fraction(own.claim) < _HELD_OUT_SHARE]
    return sorted(training, key=lambda own: fraction(own.evidence))[:count], validation[: count and 1 + count // 10]
