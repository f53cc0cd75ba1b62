"""DeBERTa's attention in int16, a head of a text at a time, so that its scores stay in the processor's cache.

Of each token's products with the distances, only those that its text can reach are made.
"""

from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from claimline.inference.fast.compiling import Array, Compiled, compiled
from claimline.inference.fast.integers import best_tile, multiplier
from claimline.inference.fast.packing import Packing
from claimline.inference.fast.rounding import LENGTH, rounded, turn, write_integers, write_panels
from claimline.inference.fast.tiles import ROWS, Tile

_BLOCK = 2 * ROWS
"""Tokens whose scores are made together."""
_VECTOR = 32
_NO_KEY = -1e6


class IntegerAttention:
    def __init__(self, as_keys: Tensor, as_queries: Tensor) -> None:
        """Each holds, for each head, a row a distance. The distance 0 is in the middle."""
        self._tile, (self._heads, distances, _) = best_tile(), as_keys.shape
        self._middle = distances // 2
        self._tables = [
            [rounded(head, self._tile.columns, as_panels=True) for head in table.detach().contiguous()]
            for table in (as_keys, as_queries)
        ]

    def __call__(self, entries: Tensor, packing: Packing) -> Tensor:
        """`entries` has a row a token: its key, its value and its query."""
        entries, lengths = entries.detach().unflatten(1, (3 * self._heads, -1)), list(packing.lengths)
        out = torch.empty(len(entries), self._heads, entries.shape[2], dtype=torch.float32, device="cpu")
        for text, target in zip(entries.split(lengths), out.split(lengths), strict=True):
            target.copy_(torch.from_numpy(self._attended(text.contiguous().numpy())).transpose(0, 1))
        return out.flatten(1)

    def _attended(self, text: Array) -> Array:
        (length, _, size), heads, columns = text.shape, self._heads, self._tile.columns
        # Loops over whole vectors are several times as fast, so a text is filled up with keys that get no weight.
        filled, wide, words = _up(length, _VECTOR), _up(size, columns), _up(size, 2) // 2
        room = _up(filled, columns)
        rows = np.empty((3, heads, filled, size), np.float32)
        _by_head(text, rows.reshape(-1, filled, size))
        keys, queries = integers = np.zeros((2, room + _BLOCK, words), np.int32)
        (key_halves, query_halves), (key_steps, query_steps) = integers.view(np.int16), _floats(2, room + _BLOCK)
        key_rows, key_panels = keys[:room].reshape(-1, columns, words), _words(room // columns, words, columns)
        values, weights = (_words(wide // columns, filled // 2, columns), _floats(wide)), _words(_BLOCK, filled // 2)
        from_keys, sums = np.full((length, filled), _NO_KEY, np.float32), _floats(heads, length + _BLOCK, wide)
        window = self._middle, _floats(room + 3 * columns + wide), _floats(_BLOCK, room + 3 * columns)
        scratch = _floats(_BLOCK, room), weights, weights.view(np.int16), _floats(_BLOCK)
        rest = *window, key_panels, key_steps, *values, *scratch, (3 * size) ** -0.5
        by_distance, weigh = _kernels(self._tile)
        for key_floats, value_floats, query_floats, out, as_keys, as_queries in zip(
            *rows, sums, *self._tables, strict=True
        ):
            write_integers(key_floats, key_halves, key_steps)
            turn(key_rows, key_panels)
            write_panels(value_floats, *values)
            write_integers(query_floats, query_halves, query_steps)
            by_distance(from_keys, keys, key_steps, *as_queries, *window)
            weigh(out, from_keys, queries, query_steps, *as_keys, *rest)
        return sums[:, :length, :size]


@compiled
def _by_head(text: Array, rows: Array) -> None:
    """In the order in which `text` lies in memory. Rows past its end are zeros."""
    for token in range(rows.shape[1]):
        for head in range(len(rows)):
            for at in range(rows.shape[2]):
                rows[head, token, at] = text[token, head, at] if token < len(text) else 0


def _words(*shape: int) -> Array:
    return np.zeros(shape, np.int32)


def _up(count: int, multiple: int) -> int:
    return count + -count % multiple


def _floats(*shape: int) -> Array:
    return np.zeros(shape, np.float32)


@cache
def _kernels(tile: Tile) -> tuple[Compiled, Compiled]:
    """A block's products with the distances begin at a panel's edge, and each token's are a window on them."""
    multiply, columns = multiplier(tile), tile.columns

    @compiled
    def within_reach(
        near: Array, rows: Array, steps: Array, table: Array, scales: Array, biases: Array, zero: int, length: int
    ) -> int:
        """`zero` is the place in `table` of the distance from the first of `rows` to the text's first token.

        Returns the place at which `near` begins.
        """
        first, last = (zero - len(rows) + 1) // columns, -(-(zero + length) // columns)
        multiply(near, rows, steps, table[first:last], scales[first * columns :], biases)
        return first * columns

    def by_distance(
        from_keys: Array, keys: Array, steps: Array, table: Array, scales: Array, middle: int, biases: Array,
        near: Array,
    ) -> None:  # fmt: skip
        length = len(from_keys)
        for start in range(0, length, _BLOCK):
            end = min(start + _BLOCK, length)
            edge = within_reach(near, keys[start:end], steps[start:], table, scales, biases, middle - start, length)
            _write_turned(from_keys, near[: end - start], start, middle - start - edge)

    def weigh(
        out: Array, from_keys: Array, queries: Array, steps: Array, table: Array, scales: Array, middle: int,
        biases: Array, near: Array, keys: Array, key_steps: Array, values: Array, value_steps: Array, scores: Array,
        weights: Array, halves: Array, weight_steps: Array, scale: float,
    ) -> None:  # fmt: skip
        length = len(from_keys)
        for start in range(0, length, _BLOCK):
            end = min(start + _BLOCK, length)
            edge = within_reach(near, queries[start:end], steps[start:], table, scales, biases, middle - start, length)
            multiply(scores, queries[start:end], steps[start:], keys, key_steps, biases)
            _softmax(halves, weight_steps, scores[: end - start], near, middle - start - edge, from_keys[start:], scale)
            multiply(out[start:], weights[: end - start], weight_steps, values, value_steps, biases)

    return compiled(by_distance), compiled(weigh)


@compiled
def _softmax(whole: Array, steps: Array, scores: Array, near: Array, first: int, by_key: Array, scale: float) -> None:
    """Of the three scores' scaled sum, rounded as `write_integers` does. It overwrites `scores`.

    Numba vectorises neither `exp` nor a maximum of floats, so both go by the bits.
    """
    factor, keys = np.float32(scale / np.log(2)), np.uintp(by_key.shape[1])
    for row in range(len(scores)):
        window, most, total, squares = np.uintp(first - row), np.int32(-(2**31)), np.float32(0), np.float32(0)
        for at in range(keys):
            scores[row, at] = (scores[row, at] + near[row, window + at] + by_key[row, at]) * factor
            most = max(most, np.int32(scores[row, at]))
        for at in range(keys):
            scores[row, at] = share = _power_of_two(scores[row, at] - np.float32(most))
            total += share
            squares += share * share
        stretch = np.float32(LENGTH) / np.sqrt(squares)
        steps[row] = np.float32(1) / (stretch * total)
        for at in range(keys):
            whole[row, at] = np.int32(np.rint(scores[row, at] * stretch))


@compiled
def _power_of_two(power: Any) -> Any:
    whole = np.rint(power)
    rest = np.float32((power - whole) * np.float32(np.log(2)))
    series = np.float32(1 / 120)
    series = series * rest + np.float32(1 / 24)
    series = series * rest + np.float32(1 / 6)
    series = series * rest + np.float32(1 / 2)
    series = (series * rest + np.float32(1)) * rest + np.float32(1)
    exponent: Any = max(np.int32(whole), -60)
    return series * np.int32((exponent + 127) << 23).view(np.float32)


@compiled
def _write_turned(from_keys: Array, near: Array, start: int, first: int) -> None:
    """Each key's window becomes a column. Unsigned indices need no test, and a whole block's loop is unrolled."""
    for query in range(len(from_keys)):
        if len(near) == _BLOCK:
            for key in range(_BLOCK):
                from_keys[query, np.uintp(start + key)] = near[key, np.uintp(first - key + query)]
        else:
            for key in range(len(near)):
                from_keys[query, np.uintp(start + key)] = near[key, np.uintp(first - key + query)]
