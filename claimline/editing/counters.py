"""The evidence that a claim is rewritten from."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimline.detection.shortening import judge_sentences
from claimline.inference.nli import Nli
from claimline.records import Case, Sentence, Stance, in_reading_order, joined, most_similar

_SENTENCES = 2


@dataclass(frozen=True)
class Counter:
    case: Case
    sentences: list[Sentence]
    refutes: bool

    @property
    def text(self) -> str:
        return joined(self.sentences)


def counters_of(cases: Sequence[Case], nli: Nli) -> list[Counter | None]:
    """The most similar sentences that do not support the claim, since evidence often quotes the claim itself.

    None when nothing is left that could change the claim.
    """
    chosen = [
        in_reading_order(
            most_similar((each.sentence for each in own if each.stance is not Stance.SUPPORTS), _SENTENCES)
        )
        for own in judge_sentences(cases, nli)
    ]
    rows = [row for row, sentences in enumerate(chosen) if sentences]
    inferences = nli.infer([(joined(chosen[row]), cases[row].claim) for row in rows], "weighing counters")
    counters = {
        row: Counter(cases[row], chosen[row], inference.stance is Stance.REFUTES)
        for row, inference in zip(rows, inferences, strict=True)
        if inference.stance is not Stance.SUPPORTS
    }
    return [counters.get(row) for row in range(len(cases))]
