"""What the judge learns from besides real claims: invented, model-written cases of the traps that evidence sets."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimline.labels import UNVERIFIED
from claimline.methods.detection.lessons import Lesson, lesson_pairs, read_lessons
from claimline.methods.detection.reserve import is_reserved
from claimline.methods.reading.bulletins import bulletin_cases, sum_cases
from claimline.methods.reading.words import stems
from claimline.system.digests import fraction

INVENTED = LESSONS, BULLETINS = "lessons", "bulletins"
"""These stand where a corpus's name would."""

_LABEL_OF = {"true": "supported", "half-true": "misleading", "false": "refuted", UNVERIFIED: "unproven"}
_HEARSAY = (
    "A post that is going round says that {}.",
    "There is a rumour that {}.",
    "Campaigners allege that {}.",
    '"{}," a candidate said in the debate.',
    "One caller insisted that {}.",
)
_LESSONS_FOR_EACH_BULLETIN = 5


class Example(NamedTuple):
    claim: str
    documents: tuple[str, ...]
    label: str
    kind: str = LESSONS

    @property
    def stands_for(self) -> float:
        """A lesson has two true cases for each half-truth, which is the harder to see."""
        return 2.0 if self.label == "misleading" else 1.0


def examples(count: int) -> list[Example]:
    """From `count` of the lessons that the detector has not learned. Fewer lessons give some of the same examples."""
    taught = [
        Example(each.claim, (each.evidence,), _LABEL_OF[each.verdict]) for each in lesson_pairs(count, 0, reserved=True)
    ]
    every, used = read_lessons(), {each.claim for each in taught}
    reserved = sorted((each for each in every if is_reserved(each.claim)), key=lambda each: fraction(each.claim))
    traps = [trap for lesson in reserved if lesson.claim in used for trap in _traps(lesson, reserved, every)]
    bulletins = (
        case
        for seed in range(count // _LESSONS_FOR_EACH_BULLETIN)
        for case in (*bulletin_cases(seed), *sum_cases(seed))
    )
    return [*taught, *traps, *(Example(claim, (text,), label, BULLETINS) for claim, text, label in bulletins)]


def _traps(lesson: Lesson, reserved: Sequence[Lesson], every: Sequence[Lesson]) -> Iterator[Example]:
    dice, claim = random.Random(lesson.claim), lesson.claim
    rumour = dice.choice(_HEARSAY).format(claim.rstrip("."))
    beside = {lesson.same_subject: "unproven", lesson.refutes: "refuted", lesson.confirms: "supported"}
    for text in (lesson.same_subject, dice.choice(list(beside)[1:])):
        yield Example(claim, dice.choice([(rumour, text), (f"{rumour} {text}",)]), beside[text])

    others = (each for each in every if each is not lesson)
    alike = max(others, key=lambda each: len(stems(each.confirms) & stems(claim)))
    yield Example(claim, (dice.choice([alike.confirms, alike.refutes]),), "unproven")

    second = dice.choice([each for each in reserved if each is not lesson])
    endings = [((second.confirms,), "supported"), ((second.refutes,), "partly-refuted"), ((), "partly-unproven")]
    for more, label in dice.sample(endings, 2):
        yield Example(f"{claim} {second.claim}", (lesson.confirms, *more), label)
