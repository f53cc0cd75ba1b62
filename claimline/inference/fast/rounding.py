"""Floats to 16-bit integers, two to a word, in the layouts that the tiles read.

Every row is scaled to one length. No sum of products can then overflow, and nothing needs calibrating.
"""

import numpy as np
import torch
from torch import Tensor

from claimline.inference.fast.compiling import Array, compiled
from claimline.inference.fast.tiles import ROWS

LENGTH = 32_000

_BLOCK = 16


def rounded(rows: Tensor, columns: int, *, as_panels: bool) -> tuple[Array, Array]:
    """Each row's integers, two to a word, and its step. A panel holds `columns` rows, each running downwards."""
    count, words = len(rows) + (0 if as_panels else -len(rows) % ROWS), -(-rows.shape[1] // 2)
    panels = -(-count // columns)
    steps = np.zeros(panels * columns, np.float32)
    if lies_in_rows := rows.is_contiguous():
        whole = _aligned(panels, columns, words)
        whole[:, :, -1] = 0
        write_integers(rows.numpy(), whole.reshape(-1, words).view(np.int16), steps)
    else:
        whole = _aligned(panels, words, columns)
        write_panels(rows.T.numpy(), whole, steps)
    if lies_in_rows == as_panels:
        turned = _aligned(panels, whole.shape[2], whole.shape[1])
        turn(whole, turned)
        whole = turned
    return whole if as_panels else whole.reshape(-1, words), steps


def _aligned(*shape: int) -> Array:
    """PyTorch starts an array on a cache line and NumPy does not, which would split each load of a vector in two."""
    return torch.empty(shape, dtype=torch.int32, device="cpu").numpy()


@compiled
def write_integers(rows: Array, whole: Array, steps: Array) -> None:
    for row in range(len(rows)):
        squares = np.float32(1e-24)
        for at in range(rows.shape[1]):
            squares += rows[row, at] * rows[row, at]
        steps[row] = np.sqrt(squares) / LENGTH
        factor = np.float32(1) / steps[row]
        for at in range(rows.shape[1]):
            whole[row, at] = np.int32(np.rint(rows[row, at] * factor))


@compiled
def write_panels(matrix: Array, panels: Array, steps: Array) -> None:
    """As `write_integers`, for each column."""
    (depth, width), columns = matrix.shape, panels.shape[2]
    squares, zeros = np.full(width, 1e-24, np.float32), np.zeros(width, np.float32)
    for row in range(depth):
        for at in range(width):
            squares[at] += matrix[row, at] * matrix[row, at]
    factors = np.empty(width, np.float32)
    for at in range(width):
        steps[at] = np.sqrt(squares[at]) / LENGTH
        factors[at] = np.float32(1) / steps[at]
    for word in range(panels.shape[1]):
        upper, lower = matrix[2 * word], matrix[2 * word + 1] if 2 * word + 1 < depth else zeros
        for first in range(0, width, columns):
            low, high, by, panel_row = upper[first:], lower[first:], factors[first:], panels[first // columns, word]
            for at in range(min(columns, width - first)):
                panel_row[at] = (
                    np.int32(np.rint(low[at] * by[at])) & 0xFFFF | np.int32(np.rint(high[at] * by[at])) << 16
                )


@compiled
def turn(panels: Array, turned: Array) -> None:
    """A few rows at a time, which stay in the first-level cache."""
    for panel in range(len(panels)):
        for first in range(0, panels.shape[1], _BLOCK):
            block = panels[panel, first : first + _BLOCK]
            for column in range(panels.shape[2]):
                turned_row = turned[panel, column, first:]
                for row in range(len(block)):
                    turned_row[row] = block[row, column]
