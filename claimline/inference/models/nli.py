import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from claimline.errors import InputError
from claimline.inference.fast.bert import Bert
from claimline.inference.fast.cascade import Cascade
from claimline.inference.fast.integers import suits_integers
from claimline.inference.fast.packing import picked
from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.records import Stance
from claimline.system.fingerprints import PACKAGE

STANCE_OF = {"entailment": Stance.SUPPORTS, "neutral": Stance.NEUTRAL, "contradiction": Stance.REFUTES}

_CALIBRATION = "resources/calibration/int8.jsonl"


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

    @cached_property
    def _packed(self) -> Bert | Cascade:
        """int8 gains little over bfloat16, or for DeBERTa, which spends more of its time on attention."""
        config, weight = self.network.config, next(self.network.parameters())
        gains = config.model_type != "deberta-v2" and suits_integers(weight)
        if not gains or config.num_labels != len(STANCE_OF):
            return super()._packed
        pairs = [json.loads(line) for line in (PACKAGE / _CALIBRATION).read_text("utf-8").splitlines()]
        return Cascade(self.network, *picked(self.encoded(pairs), range(len(pairs))))
