from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from claimline.inference.model import Model

Vectors = NDArray[np.float32]

_MAX_TOKENS = 128


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoder(Model):
    """A sentence encoder with mean pooling."""

    loader = "AutoModel"

    def embed(self, texts: Sequence[str], label: str | None = None) -> Vectors:
        """One unit vector a text."""
        if not texts:
            return np.zeros((0, self.network.config.hidden_size), dtype=np.float32)
        rows = self.runtime.map(self._embed, texts, identity=lambda: self.identity, batch_characters=8000, label=label)
        return np.stack(rows)

    def _embed(self, texts: list[str]) -> list[Vectors]:
        inputs = self.tensors([self.plain(text) for text in texts], truncation=True, max_length=_MAX_TOKENS)
        states = self.network(**inputs).last_hidden_state.float() * inputs["attention_mask"].unsqueeze(-1)
        return list(torch.nn.functional.normalize(states.sum(1), dim=-1).cpu().numpy())
