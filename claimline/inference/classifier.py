from collections.abc import Sequence
from typing import Any

from claimline.inference.model import Model

Pair = tuple[str, str]

_MAX_TOKENS = 512


class PairClassifier(Model):
    """Reads (evidence, statement). Evidence that does not fit loses its beginning, since conclusions come last."""

    loader = "AutoModelForSequenceClassification"

    def classify(self, pairs: Sequence[Pair], label: str | None = None) -> list[dict[str, float]]:
        """The probability of each of the model's own labels, in lower case."""
        return self.runtime.map(
            self._classify, pairs, identity=lambda: self.identity, batch_characters=6000, label=label
        )

    def inputs(self, pairs: Sequence[Pair]) -> Any:
        self.tokenizer.truncation_side = "left"
        evidence, statements = ([self.plain(text) for text in side] for side in zip(*pairs, strict=True))
        length = min(self.tokenizer.model_max_length, _MAX_TOKENS)
        return self.tensors(evidence, statements, truncation="longest_first", max_length=length)

    def _classify(self, pairs: list[Pair]) -> list[dict[str, float]]:
        rows = self.network(**self.inputs(pairs)).logits.float().softmax(-1).tolist()
        names = self.network.config.id2label
        return [{names[index].lower(): value for index, value in enumerate(row)} for row in rows]
