"""For an architecture that is not written out here: Transformers' own forward pass, with faster products."""

from functools import partial
from typing import Any

from torch import Tensor, nn

from claimline.inference.fast.int16 import in_16_bits
from claimline.inference.fast.linear import Linear, has_kernels


def narrowed(network: Any) -> Any:
    """Changes the network itself, which can then no longer be tuned, nor write a text."""
    network.config.use_cache = False
    for layer in network.modules():
        if type(layer) is nn.Linear and has_kernels(layer.weight):
            layer.forward = partial(_of_any_shape, in_16_bits([layer]))
    return network


def _of_any_shape(product: Linear, states: Tensor) -> Tensor:
    return product(states.reshape(-1, states.shape[-1])).float().contiguous().view(*states.shape[:-1], -1)
