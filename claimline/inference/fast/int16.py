"""Products in 16-bit integers: about as exact as half precision, and up to twice as fast as float32."""

from collections.abc import Sequence
from typing import Any

from claimline.inference.fast.integers import Product, suits_integers
from claimline.inference.fast.linear import Linear, in_bfloat, side_by_side


def in_16_bits(layers: Sequence[Any]) -> Linear:
    """bfloat16 where the processor has AMX, and otherwise int16."""
    return (in_int16 if suits_integers(layers[0].weight) else in_bfloat)(layers)


def in_int16(layers: Sequence[Any]) -> Linear:
    return Product(*side_by_side(layers))
