"""Floats to 16-bit integers, two to a word, in the layouts that the tiles read.

Every row is scaled to one length. No sum of products can then overflow, and nothing needs calibrating.
"""

import numpy as np

from claimline.inference.fast.compiling import Array, compiled

LENGTH = 32_000

_BLOCK = 16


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
