from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch

from claimline.inference.batching import in_groups
from claimline.inference.fast.bert import Bert, is_supported
from claimline.inference.fast.int16 import in_16_bits
from claimline.inference.fast.packing import picked
from claimline.inference.models.model import Model

Pair = tuple[str, str]

_MAX_TOKENS = 512
_BATCH_CHARACTERS = 100_000


class PairClassifier(Model):
    """Reads (evidence, statement). Evidence that does not fit loses its beginning, since conclusions come last."""

    loader = "AutoModelForSequenceClassification"

    def classify(self, pairs: Sequence[Pair], label: str | None = None) -> list[dict[str, float]]:
        """The probability of each of the model's own labels, in lower case."""
        return self.runtime.map(
            self._classify, pairs, identity=lambda: self.identity, batch_characters=_BATCH_CHARACTERS, label=label
        )

    def inputs(self, pairs: Sequence[Pair]) -> Any:
        return self.encoded(pairs, padding=True, return_tensors="pt").to(self.runtime.device)

    def encoded(self, pairs: Sequence[Pair], **options: Any) -> Any:
        self.tokenizer.truncation_side = "left"
        evidence, statements = ([self.plain(text) for text in side] for side in zip(*pairs, strict=True))
        length = min(self.tokenizer.model_max_length, _MAX_TOKENS)
        return self.tokenizer(evidence, statements, truncation="longest_first", max_length=length, **options)

    @cached_property
    def _packed(self) -> Bert:
        return Bert(self.network, in_16_bits)

    def _classify(self, pairs: list[Pair]) -> list[dict[str, float]]:
        encoded = self.encoded(pairs)
        packed, network = (self._packed, self.network) if is_supported(self.network) else (None, self._narrowed)

        def logits(rows: list[int]) -> torch.Tensor:
            return packed.logits(*picked(encoded, rows)) if packed else network(**self.padded(encoded, rows)).logits

        rows, names = (
            in_groups(logits, encoded["input_ids"], self.runtime).softmax(-1).tolist(),
            network.config.id2label,
        )
        return [{names[index].lower(): value for index, value in enumerate(row)} for row in rows]
