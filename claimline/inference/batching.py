"""Batches by tokens: texts with equally many characters would be a third padding."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from math import ceil

import torch
from torch import Tensor

from claimline.inference.fast.packing import Tokens, flat
from claimline.inference.runtime import Runtime
from claimline.inference.threads import a_thread_each

# Fewer read the weights too often, and many more fall out of the processor's cache.
_TOKENS_AT_ONCE = 1200


def in_groups(compute: Callable[[list[int]], Tensor], texts: Tokens, runtime: Runtime) -> Tensor:
    """`compute` gets the numbers of some texts, and gives a row for each."""
    lengths, threads = list(map(len, texts)), torch.get_num_threads() if runtime.device == "cpu" else 1
    grouped = groups(lengths, threads * ceil(sum(lengths) / (threads * _TOKENS_AT_ONCE * runtime.batch_factor)))
    return torch.cat(a_thread_each(compute, grouped, runtime.device)).float().cpu()[flat(grouped).argsort()]


def groups(lengths: Sequence[int], count: int) -> list[list[int]]:
    """The rows, longest first, in at most `count` groups with about as many tokens each."""
    rows = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    ends, total = accumulate(lengths[row] for row in rows), sum(lengths) + 1
    places = {row: int((end - lengths[row] / 2) * count / total) for row, end in zip(rows, ends, strict=True)}
    return [list(group) for _, group in groupby(rows, places.__getitem__)]
