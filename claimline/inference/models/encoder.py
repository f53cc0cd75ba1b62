from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray

from claimline.inference.batching import in_groups
from claimline.inference.fast.bert import Bert, is_supported
from claimline.inference.fast.int16 import in_16_bits
from claimline.inference.fast.packing import picked
from claimline.inference.models.model import Model
from claimline.inference.models.pooling import Pooling, pooling_of

Vectors = NDArray[np.float32]


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoder(Model):
    """A sentence encoder."""

    loader = "AutoModel"
    max_tokens: ClassVar[int] = 128

    def embed(self, texts: Sequence[str], label: str | None = None) -> Vectors:
        """One unit vector a text."""
        if not texts:
            return np.zeros((0, self.network.config.hidden_size), dtype=np.float32)
        rows = self.runtime.map(
            self._embed, texts, identity=lambda: self.identity, batch_characters=100_000, label=label
        )
        return np.stack(rows)

    def vectors(self, network: Any, texts: Sequence[str]) -> torch.Tensor:
        inputs = self.tensors([self.plain(text) for text in texts], truncation=True, max_length=self.max_tokens)
        return torch.nn.functional.normalize(self.pooled(network(**inputs), inputs["attention_mask"]), dim=-1)

    def pooled(self, outputs: Any, mask: torch.Tensor) -> torch.Tensor:
        texts = zip(outputs.last_hidden_state.float(), mask.bool(), strict=True)
        return torch.stack([self._pooling(states[real]) for states, real in texts])

    @cached_property
    def _pooling(self) -> Pooling:
        return pooling_of(self.folder)

    @cached_property
    def _packed(self) -> Bert:
        return Bert(self.network, in_16_bits)

    def _embed(self, texts: list[str]) -> list[Vectors]:
        packed, network = (self._packed, self.network) if is_supported(self.network) else (None, self._narrowed)
        encoded = self.tokenizer(list(map(self.plain, texts)), truncation=True, max_length=self.max_tokens)

        def pooled(rows: list[int]) -> torch.Tensor:
            if packed:
                tokens, kinds = picked(encoded, rows)
                return torch.stack(
                    [
                        self._pooling(states)
                        for states in packed.states(tokens, kinds).float().split(list(map(len, tokens)))
                    ]
                )
            inputs = self.padded(encoded, rows)
            return self.pooled(network(**inputs), inputs["attention_mask"])

        return list(torch.nn.functional.normalize(in_groups(pooled, encoded["input_ids"], self.runtime)).numpy())
