from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from claimline.inference.models.model import Model

_MAX_TOKENS = 512


class WordStates(Model):
    """An encoder's vector for each word: the mean over its layers, at the word's first piece."""

    loader = "AutoModel"

    def of(self, sentences: Sequence[tuple[str, ...]], label: str | None = None) -> list[NDArray[np.float16]]:
        return self.runtime.map(self._of, sentences, identity=lambda: self.identity, batch_characters=8000, label=label)

    def _of(self, sentences: list[tuple[str, ...]]) -> list[NDArray[np.float16]]:
        words = [list(map(self.plain, sentence)) for sentence in sentences]
        inputs = self.tensors(words, is_split_into_words=True, truncation=True, max_length=_MAX_TOKENS)  # type: ignore[arg-type]
        layers = self.network(**inputs, output_hidden_states=True).hidden_states
        states, found = torch.stack(layers).mean(0).half().cpu().numpy(), []
        for row, tokens in enumerate(sentences):
            first = {word: piece for piece, word in reversed(list(enumerate(inputs.word_ids(row))))}
            # A word that has no piece, or was cut off, takes the sentence's opening token.
            found.append(states[row, [first.get(at, 0) for at in range(len(tokens))]])
        return found
