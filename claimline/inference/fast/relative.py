"""DeBERTa's attention, which scores each pair of tokens by their distance too."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from claimline.inference.fast.relative_int16 import IntegerAttention

LONGEST = 512


class Distances:
    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder

    @cached_property
    def vectors(self) -> Tensor:
        """A row for each distance from a key to its query, from -LONGEST to LONGEST."""
        table, places = self._encoder.get_rel_embedding(), torch.arange(-LONGEST, LONGEST + 1)
        if self._encoder.position_buckets > 0:
            places = make_log_bucket_position(
                places, self._encoder.position_buckets, self._encoder.max_relative_positions
            )
        return table.index_select(0, (places.long() + len(table) // 2).clamp(0, len(table) - 1))


class RelativeAttention:
    def __init__(self, query: Any, key: Any, heads: int) -> None:
        self._query, self._key, self._heads = query, key, heads
        self._fixed: tuple[Tensor, Tensor] | None = None
        self._integers: IntegerAttention | None = None

    def within(self, distances: Distances, longest: int) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        """Tuning changes the distances' projections at each step, so only those that a batch can reach are made."""
        if torch.is_grad_enabled() and self._key.weight.requires_grad:
            return partial(_attend, *self._projected(distances.vectors[LONGEST - longest : LONGEST + longest + 1]))
        self._fixed = self._fixed or self._projected(distances.vectors)
        return partial(_attend, *self._fixed)

    def in_integers(self, distances: Distances) -> IntegerAttention:
        self._integers = self._integers or IntegerAttention(*self._projected(distances.vectors))
        return self._integers

    def _projected(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        as_keys, as_queries = self._key(vectors.flip(0)), self._query(vectors)
        return tuple(
            part.unflatten(1, (self._heads, -1)).transpose(0, 1).contiguous() for part in (as_keys, as_queries)
        )


def _attend(as_keys: Tensor, as_queries: Tensor, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    queries, keys, values = (part.to(as_keys.dtype) for part in (queries, keys, values))
    asked, length = queries.shape[2], keys.shape[2]
    scores = queries @ keys.mT + _by_distance(queries, as_keys, length) + _by_distance(keys, as_queries, asked).mT
    return (scores * (3 * keys.shape[3]) ** -0.5).softmax(-1) @ values


def _by_distance(states: Tensor, table: Tensor, others: int) -> Tensor:
    """Each of `states` against its distance to each other token. A row's scores are a window that slides by one."""
    texts, heads, length, _ = states.shape
    middle, width = table.shape[1] // 2, length + others - 1
    scores = states.transpose(0, 1).flatten(1, 2) @ table[:, middle - length + 1 : middle + others].mT
    strides = (length * width, texts * length * width, width - 1, 1)
    return scores.as_strided((texts, heads, length, others), strides, length - 1)
