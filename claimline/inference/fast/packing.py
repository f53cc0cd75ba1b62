"""Texts laid end to end, without padding. Only attention needs to know where each ends."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, groupby

import torch
from torch import Tensor

Tokens = Sequence[Sequence[int]]


class Packing:
    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = lengths
        self.runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        """How many texts in a row have one length, and that length."""
        self.starts = torch.tensor([0, *accumulate(lengths[:-1])])

    def positions(self) -> Tensor:
        return torch.cat([torch.arange(length) for length in self.lengths])

    def by_head(self, rows: Tensor, heads: int) -> list[Tensor]:
        """Each run's rows, by text, head and token."""
        parts = rows.unflatten(1, (heads, -1)).split([count * length for count, length in self.runs])
        return [part.unflatten(0, run).transpose(1, 2) for part, run in zip(parts, self.runs, strict=True)]

    def firsts_by_head(self, rows: Tensor, heads: int) -> list[Tensor]:
        """The same, where `rows` holds only each text's first token."""
        return [part.unflatten(1, (heads, 1, -1)) for part in rows.split([count for count, _ in self.runs])]


def joined_heads(runs: Sequence[Tensor]) -> Tensor:
    return torch.cat([run.transpose(1, 2).flatten(0, 1) for run in runs]).flatten(1)


def picked(encoded: Mapping[str, Tokens], rows: Sequence[int]) -> tuple[Tokens, Tokens | None]:
    """Some of a tokenizer's texts, with the side of the pair that each token is on, if the tokenizer says."""
    kinds = encoded.get("token_type_ids")
    return [encoded["input_ids"][row] for row in rows], kinds and [kinds[row] for row in rows]


def flat(texts: Tokens) -> Tensor:
    return torch.tensor(list(chain.from_iterable(texts)))
