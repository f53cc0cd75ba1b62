from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray

from claimline.inference.model import Model

Vectors = NDArray[np.float32]

_TOKENS_AT_ONCE = 1024


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoder(Model):
    """A sentence encoder with mean pooling."""

    loader = "AutoModel"
    max_tokens: ClassVar[int] = 128

    def embed(self, texts: Sequence[str], label: str | None = None) -> Vectors:
        """One unit vector a text."""
        if not texts:
            return np.zeros((0, self.network.config.hidden_size), dtype=np.float32)
        rows = self.runtime.map(
            self._embed, texts, identity=lambda: self.identity, batch_characters=60_000, label=label
        )
        return np.stack(rows)

    def vectors(self, network: Any, texts: Sequence[str]) -> torch.Tensor:
        inputs = self.tensors([self.plain(text) for text in texts], truncation=True, max_length=self.max_tokens)
        return torch.nn.functional.normalize(self.pooled(network(**inputs), inputs["attention_mask"]), dim=-1)

    def pooled(self, outputs: Any, mask: torch.Tensor) -> torch.Tensor:
        return (outputs.last_hidden_state.float() * mask.unsqueeze(-1)).sum(1)

    def _embed(self, texts: list[str]) -> list[Vectors]:
        """Sorted again by tokens: texts with equally many characters would be a third padding."""
        lengths = list(map(len, self.tokenizer(texts, truncation=True, max_length=self.max_tokens)["input_ids"]))
        waiting = sorted(range(len(texts)), key=lambda row: -lengths[row])
        found: dict[int, Vectors] = {}
        while waiting:
            size = max(1, _TOKENS_AT_ONCE * (1 if self.runtime.device == "cpu" else 16) // max(1, lengths[waiting[0]]))
            rows, waiting = waiting[:size], waiting[size:]
            found.update(zip(rows, self.vectors(self.network, [texts[row] for row in rows]).cpu().numpy(), strict=True))
        return [found[row] for row in range(len(texts))]
