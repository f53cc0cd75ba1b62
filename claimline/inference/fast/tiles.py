"""The innermost loop of a product of integers: a tile of sums that stays in the processor's registers.

PyTorch has no product of 16-bit integers. Numba compiles this one from LLVM's instructions, so no compiler need be
installed.
"""

from dataclasses import dataclass
from itertools import product
from math import erf
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.polynomial import Chebyshev, chebyshev

ROWS = 6

_BYTE, _SHORT, _WORD, _FLOAT = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()
_ADD_PAIRS_OF_SHORTS = {8: "avx2.pmadd.wd", 16: "avx512.pmaddw.d.512"}
# No sum of int16 saturates. LLVM would split the plain instruction in two, which halves its speed.
_VNNI = "avx512.vpdpwssds"
_VNNI_OF_BYTES = "avx512.vpdpbusd"

_FLAT_FROM = 5.0
"""Beyond so many deviations the normal distribution has less than a millionth."""
_ABOVE_HALF = np.vectorize(lambda square: erf((square / 2) ** 0.5) / square**0.5 / 2)
"""From the square of x, to the normal distribution's share between 0 and x, over x."""
_POLYNOMIAL = chebyshev.cheb2poly(Chebyshev.interpolate(_ABOVE_HALF, 11, [0, _FLAT_FROM**2]).coef)
"""It takes that square scaled to lie between -1 and 1."""


@dataclass(frozen=True)
class Tile:
    lanes: int
    """The sums in a vector register."""
    vectors: int
    vnni: bool
    gelu: bool = False
    """Activates the sums before they leave the registers."""
    in_bytes: bool = False
    """Four factors to a word, those of the inputs without a sign. A panel's last row is where its sums begin."""

    @property
    def columns(self) -> int:
        return self.lanes * self.vectors

    def writer(self) -> Any:
        """For compiled code: `write(out, row, column, inputs, steps, panel, scales, biases)`.

        It sets the tile at `out[row, column]` to `inputs @ panel * steps * scales + biases`. The factors are
        passed two to a 32-bit word.
        """

        def typed(
            _: Any, out: Any, row: Any, column: Any, inputs: Any, steps: Any, panel: Any, scales: Any, biases: Any
        ) -> Any:
            return types.void(out, row, column, inputs, steps, panel, scales, biases), self._write

        return intrinsic(typed)

    def _write(self, context: Any, code: Any, signature: Any, arguments: Any) -> None:
        out, row, column, inputs, steps, panel, scales, biases = (
            context.make_array(kind)(context, code, argument) if isinstance(kind, types.Array) else argument
            for kind, argument in zip(signature.args, arguments, strict=True)
        )
        words, floats = ir.VectorType(_WORD, self.lanes), ir.VectorType(_FLOAT, self.lanes)
        offsets = range(0, self.columns, self.lanes)
        rows = [code.add(row, row.type(at)) for at in range(ROWS)]
        columns = [code.add(column, row.type(at)) for at in offsets]

        def place(array: Any, *indices: Any) -> Any:
            at = indices[-1]
            if len(indices) == 2:
                at = code.add(code.mul(indices[0], code.extract_value(array.shape, 1)), at)
            return code.gep(array.data, [at])

        def load(kind: Any, array: Any, *indices: Any) -> Any:
            return code.load(code.bitcast(place(array, *indices), kind.as_pointer()), align=4)

        def in_every_lane(kind: Any, array: Any, *indices: Any) -> Any:
            first = code.insert_element(kind(None), code.load(place(array, *indices)), _WORD(0))
            return code.shuffle_vector(first, first, words(None))

        for at_row, at_column in product(rows, columns):
            _prefetch(code, place(out, at_row, at_column))
        next_rows = place(inputs, code.add(row, row.type(ROWS)), row.type(0))
        depth = code.sub(code.extract_value(panel.shape, 0), row.type(int(self.in_bytes)))
        starts = [load(words, panel, depth, row.type(at)) if self.in_bytes else words(None) for at in offsets]
        sums = [[cgutils.alloca_once_value(code, start) for start in starts] for _ in rows]
        with cgutils.for_range(code, depth) as loop:
            _prefetch(code, code.gep(next_rows, [code.mul(loop.index, row.type(ROWS))]))
            weights = [load(words, panel, loop.index, row.type(at)) for at in offsets]
            for at_row, row_sums in zip(rows, sums, strict=True):
                factor = in_every_lane(words, inputs, at_row, loop.index)
                for total, weight in zip(row_sums, weights, strict=True):
                    code.store(self._added(code, code.load(total), factor, weight), total)
        for (down, at_row), (across, at_column) in product(enumerate(rows), enumerate(columns)):
            total = code.sitofp(code.load(sums[down][across]), floats)
            scale = code.fmul(in_every_lane(floats, steps, at_row), load(floats, scales, at_column))
            value = _fused(code, total, scale, load(floats, biases, at_column))
            target = code.bitcast(place(out, at_row, at_column), floats.as_pointer())
            code.store(_gelu(code, value) if self.gelu else value, target, align=4)

    def _added(self, code: Any, total: Any, factor: Any, weight: Any) -> Any:
        def call(name: str, result: Any, kind: Any, *operands: Any) -> Any:
            shape = ir.FunctionType(result, [kind] * len(operands))
            function = cgutils.get_or_insert_function(code.module, shape, f"llvm.x86.{name}")
            return code.call(function, [code.bitcast(operand, kind) for operand in operands])

        if self.vnni:
            name = _VNNI_OF_BYTES if self.in_bytes else _VNNI
            return call(f"{name}.{32 * self.lanes}", total.type, total.type, total, factor, weight)
        shorts = ir.VectorType(_SHORT, 2 * self.lanes)
        return code.add(total, call(_ADD_PAIRS_OF_SHORTS[self.lanes], total.type, shorts, factor, weight))


def _prefetch(code: Any, address: Any) -> None:
    """Into the second-level cache. An address past the end of its array does no harm."""
    shape = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _WORD, _WORD, _WORD])
    function = cgutils.get_or_insert_function(code.module, shape, "llvm.prefetch.p0")
    code.call(function, [code.bitcast(address, _BYTE.as_pointer()), _WORD(0), _WORD(2), _WORD(1)])


def _gelu(code: Any, values: Any) -> Any:
    def constant(number: float) -> Any:
        return values.type([float(number)] * values.type.count)

    within = values
    for comparison, limit in ((">", constant(_FLAT_FROM)), ("<", constant(-_FLAT_FROM))):
        within = code.select(code.fcmp_ordered(comparison, within, limit), limit, within)
    square = _fused(code, code.fmul(within, within), constant(2 / _FLAT_FROM**2), constant(-1))
    share = constant(_POLYNOMIAL[-1])
    for coefficient in _POLYNOMIAL[-2::-1]:
        share = _fused(code, share, square, constant(coefficient))
    return code.fmul(values, _fused(code, share, within, constant(0.5)))


def _fused(code: Any, first: Any, second: Any, addend: Any) -> Any:
    return code.fadd(code.fmul(first, second, flags=["contract"]), addend, flags=["contract"])
