from collections.abc import Sequence
from dataclasses import dataclass

from claimline.errors import InputError
from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.records import Stance

STANCE_OF = {"entailment": Stance.SUPPORTS, "neutral": Stance.NEUTRAL, "contradiction": Stance.REFUTES}


@dataclass(frozen=True)
class Inference:
    probabilities: dict[Stance, float]

    @property
    def stance(self) -> Stance:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return self.probabilities[self.stance]


class Nli(PairClassifier):
    def infer(self, pairs: Sequence[Pair], label: str | None = None) -> list[Inference]:
        """How each premise bears on its hypothesis."""
        rows = self.classify(pairs, label)
        if rows and set(rows[0]) != set(STANCE_OF):
            raise InputError(
                f"{self.folder} has the labels {', '.join(rows[0])}, expected {', '.join(STANCE_OF)}. "
                "Name an NLI model in params.yaml."
            )
        return [Inference({STANCE_OF[name]: value for name, value in row.items()}) for row in rows]
