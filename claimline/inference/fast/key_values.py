"""The keys and values of a batch of causal sequences, and attention over them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch.nn.functional import scaled_dot_product_attention

_QUERIES_AT_ONCE = 64


class Span(NamedTuple):
    """The tokens of a prompt after those that it shares with the row above."""

    row: int
    shared: int
    tokens: Sequence[int]

    @property
    def length(self) -> int:
        return self.shared + len(self.tokens)


class KeyValues:
    """Rows start in the order of their tokens, so each finds its longest known prefix in the row above.

    All rows end at the same slot, so a step writes one column.
    """

    def __init__(
        self, prompts: Sequence[Sequence[int]], room: int, shape: tuple[int, int, int], dtype: torch.dtype
    ) -> None:
        layers, heads, head_size = shape
        self.prompts = sorted(range(len(prompts)), key=lambda index: list(prompts[index]))
        """For each row, the index of its prompt."""
        ordered = [prompts[index] for index in self.prompts]
        shared = [0, *(_shared(*pair) for pair in pairwise(ordered))]
        self._spans = [Span(row, count, ordered[row][count:]) for row, count in enumerate(shared)]
        self._end = max(map(len, prompts))
        self._starts = [self._end - len(prompt) for prompt in ordered]
        # Left untouched, the room for a long reply takes no memory until it is used.
        self._store = torch.empty(layers, 2, len(prompts), heads, self._end + room, head_size, dtype=dtype)
        self._padding = torch.zeros(len(prompts), 1, 1, self._end + room, dtype=dtype)
        for row, start in enumerate(self._starts):
            self._store[:, :, row, :, :start], self._padding[row, ..., :start] = 0, -torch.inf
        self._future = torch.full((_QUERIES_AT_ONCE, self._end + _QUERIES_AT_ONCE), -torch.inf, dtype=dtype)
        self._future.triu_(self._end + 1)

    def chunks(self, tokens: int) -> Iterator[list[Span]]:
        """Whole spans, to be read in this order."""
        chunk: list[Span] = []
        for span in self._spans:
            if chunk and sum(len(each.tokens) for each in (*chunk, span)) > tokens:
                yield chunk
                chunk = []
            chunk.append(span)
        yield chunk

    def attend_within(
        self, spans: list[Span], layer: int, queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor
    ) -> torch.Tensor:
        """Takes the spans' tokens end to end. There is a query for each token, or for each span's last."""
        store, sizes = self._store[layer], [len(span.tokens) for span in spans]
        asked = queries.split(1 if len(queries) == len(spans) else sizes)
        found: list[torch.Tensor] = []
        for (row, shared, _), row_queries, *new in zip(
            spans, asked, keys.split(sizes), values.split(sizes), strict=True
        ):
            kept = store[:, row, :, self._starts[row] : self._end]
            if shared:
                kept[:, :, :shared] = store[:, row - 1].narrow(2, self._starts[row - 1], shared)
            kept[0, :, shared:], kept[1, :, shared:] = (each.transpose(0, 1) for each in new)
            found += self._causal(row_queries, kept)
        return torch.cat(found).flatten(1)

    def advance(self) -> torch.Tensor:
        """Open the next slot, and give its position in each row."""
        self._end += 1
        return self._end - 1 - torch.tensor(self._starts)

    def attend_to_all(self, layer: int, queries: torch.Tensor, *new: torch.Tensor) -> torch.Tensor:
        """Takes one token a row. The heads that share keys stand as one head's queries, which reads the keys once."""
        rows, slots = len(self.prompts), slice(min(self._starts), self._end)
        keys, values = self._store[layer, :, :rows, :, slots]
        keys[:, :, -1], values[:, :, -1] = new
        grouped = queries.unflatten(1, (keys.shape[1], -1))
        return scaled_dot_product_attention(grouped, keys, values, self._padding[:rows, ..., slots]).flatten(1)

    def drop(self, row: int) -> None:
        """The last row takes its place."""
        last = len(self.prompts) - 1
        if row < last:
            used = self._store[..., : self._end, :]
            used[:, :, row], self._padding[row] = used[:, :, last], self._padding[last]
            self.prompts[row], self._starts[row] = self.prompts[last], self._starts[last]
        del self.prompts[last], self._starts[last]

    def _causal(self, queries: torch.Tensor, kept: torch.Tensor) -> Iterator[torch.Tensor]:
        """In blocks, since PyTorch computes the scores that a mask then hides."""
        seen = kept.shape[2] - len(queries)
        for block in queries.split(_QUERIES_AT_ONCE):
            mask = self._future[: len(block), self._end - seen : self._end + len(block)]
            seen += len(block)
            keys, values = kept[:, None, :, :seen]
            found = scaled_dot_product_attention(block.transpose(0, 1)[None], keys, values, mask, enable_gqa=True)
            yield found[0].transpose(0, 1)


def _shared(above: Sequence[int], prompt: Sequence[int]) -> int:
    """A prompt's last token is always its own, since its logits are wanted."""
    most = min(len(above), len(prompt) - 1)
    return next((index for index in range(most) if above[index] != prompt[index]), most)
