"""Weights in integers, laid out for the tiles, and their product with rows of integers."""

from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from claimline.inference.fast.compiling import Array, Compiled, compiled, may_compile
from claimline.inference.fast.linear import has_amx, has_kernels, instructions
from claimline.inference.fast.tiles import ROWS, Tile


def suits_integers(weight: Tensor) -> bool:
    return may_compile() and has_kernels(weight) and not has_amx(weight)


def tile_for(bytes_each: int) -> Tile:
    found = instructions()
    wide = "avx512_bw" in found
    vnni = ("avx512_vnni" if wide else "avx_vnni") in found
    # As many vectors as leave a few registers for the factors.
    return Tile(bytes_each, lanes=16 if wide else 8, vectors=4 if wide else 2, vnni=vnni)


class Product:
    """By the weights `whole * scales[:, None]`.

    `write_integers(rows, integers, steps)` gives each row its integers, among which `zero` stands for 0, and its step
    from one integer to the next. It is passed `more` too.
    """

    def __init__(
        self, whole: Tensor, scales: Tensor, bias: Tensor, write_integers: Compiled, *more: Array, zero: int = 0
    ) -> None:
        self._write_integers, self._more = write_integers, more
        self._tile = tile = tile_for(whole.element_size())
        self._multipliers = {gelu: multiplier(replace(tile, gelu=gelu)) for gelu in (False, True)}
        self._width, missing = len(whole), -len(whole) % tile.columns
        starts = (-zero * whole.sum(1)).int() if zero else torch.zeros(len(whole), dtype=torch.int32)
        self._columns = [pad(part, (0, missing)).numpy() for part in (starts, scales.float(), bias.float())]
        words = pad(whole, (0, -whole.shape[1] % tile.depth, 0, missing)).view(torch.int32)
        self._panels = words.unflatten(0, (-1, tile.columns)).transpose(1, 2).contiguous().numpy()

    def __call__(self, rows: Tensor, *, gelu: bool = False) -> Tensor:
        count, (panels, words, columns) = len(rows) + -len(rows) % ROWS, self._panels.shape
        inputs, steps = np.empty((count, words), np.int32), np.zeros(count, np.float32)
        integers = inputs.view(np.int16 if self._tile.bytes_each == 2 else np.uint8)
        self._write_integers(rows.detach().contiguous().numpy(), integers, steps, *self._more)
        out = torch.empty(count, panels * columns, dtype=torch.float32, device="cpu")
        self._multipliers[gelu](out.numpy(), inputs, steps, self._panels, *self._columns)
        return out[: len(rows), : self._width]


@cache
def multiplier(tile: Tile) -> Compiled:
    write, columns = tile.writer(), tile.columns

    def multiply(
        out: Array, inputs: Array, steps: Array, panels: Array, starts: Array, scales: Array, biases: Array
    ) -> None:
        for panel in range(len(panels)):
            for row in range(0, len(inputs), ROWS):
                write(out, row, panel * columns, inputs, steps, panels[panel], starts, scales, biases)

    return compiled(multiply)
