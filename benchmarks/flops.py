"""The operations in a model's matrix products, without padding and without any saving that an engine finds."""

from collections.abc import Iterable
from typing import Any


def encoder_flops(config: Any, lengths: Iterable[int]) -> int:
    width = config.hidden_size
    weights = 4 * width**2 + 2 * width * config.intermediate_size
    return config.num_hidden_layers * sum(2 * weights * length + 4 * width * length**2 for length in lengths)


def decoder_flops(config: Any, lengths: Iterable[int], written: int) -> int:
    """`lengths` count the prompt and the reply. Only the tokens that are written need the vocabulary's scores."""
    width, queries = config.hidden_size, config.num_attention_heads * config.head_dim
    weights = width * (2 * queries + 2 * config.num_key_value_heads * config.head_dim + 3 * config.intermediate_size)
    layer = sum(2 * weights * length + 2 * queries * length**2 for length in lengths)
    return config.num_hidden_layers * layer + 2 * width * config.vocab_size * written
