"""The built-in tagger's layers, on a frozen encoder's word states."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from claimline.text.parses import Words

_WIDTH, _SPAN_WIDTH, _FARTHEST = 128, 48, 12


class Network(nn.Module):
    def __init__(self, states: int, tags: int, roles: int) -> None:
        super().__init__()
        self.entry = nn.Sequential(nn.LayerNorm(states + 1), nn.Linear(states + 1, 2 * _WIDTH), nn.GELU())
        self.context = nn.LSTM(2 * _WIDTH, _WIDTH, bidirectional=True, batch_first=True)
        self.tags = nn.Linear(2 * _WIDTH, tags)
        self.verbs = nn.Linear(2 * _WIDTH, 1)
        self.edges = nn.Linear(2 * _WIDTH, 2 * _SPAN_WIDTH)
        self.span_length = nn.Embedding(_FARTHEST + 1, _SPAN_WIDTH)
        self.span = nn.Linear(_SPAN_WIDTH, 1)
        self.word_and_verb = nn.Linear(2 * _WIDTH, 2 * _WIDTH)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _WIDTH)
        self.frame = nn.LSTM(_WIDTH, _WIDTH, bidirectional=True, batch_first=True)
        self.roles = nn.Linear(2 * _WIDTH, roles)

    def read(self, sentences: Sequence[Words], states: Sequence[NDArray[np.float16]]) -> torch.Tensor:
        """The sentences are equally long, so that no padding reaches a result. The encoder may not see capitals."""
        capitals = np.array([[[word[0].isupper()] for word in words] for words in sentences])
        given = torch.from_numpy(np.concatenate([np.stack(states), capitals], axis=-1)).to(self.tags.weight)
        entered = self.entry(given)
        return self.context(entered)[0] + entered

    def span_scores(self, words: torch.Tensor) -> torch.Tensor:
        """By sentence, first word and last word."""
        first, last = self.edges(words).chunk(2, dim=-1)
        places = torch.arange(words.shape[1], device=words.device)
        length = self.span_length((places[None] - places[:, None]).clamp(0, _FARTHEST))
        return self.span(torch.relu(first[:, :, None] + last[:, None] + length)).squeeze(-1)

    def role_scores(self, words: torch.Tensor, verbs: Sequence[tuple[int, int]]) -> torch.Tensor:
        """By verb, word and tag. A verb is given by its sentence and its place."""
        rows, places = torch.tensor(verbs, device=words.device).T
        word, verb = self.word_and_verb(words).chunk(2, dim=-1)
        distances = (torch.arange(words.shape[1], device=words.device) - places[:, None]).clamp(-_FARTHEST, _FARTHEST)
        # Not `word[rows]`, whose gradients threads add up in any order, so that two runs may learn differently.
        joined = word.index_select(0, rows) + verb[rows, places][:, None] + self.distance(distances + _FARTHEST)
        return self.roles(self.frame(joined)[0])
