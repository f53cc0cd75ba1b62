"""Weights in integers, laid out for the tiles, and their product with rows of integers."""

from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch import Tensor

from claimline.inference.fast.compiling import Array, Compiled, compiled, may_compile
from claimline.inference.fast.linear import has_amx, has_kernels, instructions
from claimline.inference.fast.rounding import rounded, write_integers
from claimline.inference.fast.tiles import ROWS, Tile


def suits_integers(weight: Tensor) -> bool:
    return may_compile() and has_kernels(weight) and not has_amx(weight)


def best_tile() -> Tile:
    found = instructions()
    wide = "avx512_bw" in found
    vnni = ("avx512_vnni" if wide else "avx_vnni") in found
    # As many vectors as leave a few registers for the factors.
    return Tile(lanes=16 if wide else 8, vectors=4 if wide else 2, vnni=vnni)


class Product:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        tile, self._width = self._tile(), len(weight)
        self._multipliers = {gelu: multiplier(replace(tile, gelu=gelu)) for gelu in (False, True)}
        self._panels, self._scales = self._laid_out(weight.detach().contiguous(), tile.columns)
        self._biases = np.zeros_like(self._scales)
        if bias is not None:
            self._biases[: self._width] = bias.detach().numpy()

    def __call__(self, rows: Tensor, *, gelu: bool = False) -> Tensor:
        count, (panels, _, columns) = len(rows) + -len(rows) % ROWS, self._panels.shape
        inputs, steps = self._rounded(rows.detach().contiguous().numpy(), count)
        out = torch.empty(count, panels * columns, dtype=torch.float32, device="cpu")
        self._multipliers[gelu](out.numpy(), inputs, steps, self._panels, self._scales, self._biases)
        return out[: len(rows), : self._width]

    def _tile(self) -> Tile:
        return best_tile()

    def _laid_out(self, weight: Tensor, columns: int) -> tuple[Array, Array]:
        return rounded(weight, columns, as_panels=True)

    def _rounded(self, rows: Array, count: int) -> tuple[Array, Array]:
        inputs, steps = np.empty((count, self._panels.shape[1]), np.int32), np.zeros(count, np.float32)
        write_integers(rows, inputs.view(np.int16), steps)
        return inputs, steps


@cache
def multiplier(tile: Tile) -> Compiled:
    write, columns = tile.writer(), tile.columns

    def multiply(out: Array, inputs: Array, steps: Array, panels: Array, scales: Array, biases: Array) -> None:
        for panel in range(len(panels)):
            for row in range(0, len(inputs), ROWS):
                write(out, row, panel * columns, inputs, steps, panels[panel], scales, biases)

    return compiled(multiply)
