"""Llama's forward pass on a CPU, with no work spent on padding or on what prompts share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from claimline.inference.fast.key_values import KeyValues, Span
from claimline.inference.fast.linear import Linear, half_weights, is_switched_on

_TOKENS_AT_ONCE = 768

_Attend = Callable[[int, torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]


def is_llama(config: Any) -> bool:
    """The other kinds of rotary embedding change with the length of the text."""
    return (
        is_switched_on()
        and config.model_type == "llama"
        and config.hidden_act == "silu"
        and config.rope_parameters["rope_type"] in ("default", "linear", "llama3", "yarn")
        and not getattr(config, "quantization_config", None)
    )


class Llama:
    """Takes the layers out of Transformers' network one at a time, so that the weights are never held twice."""

    @torch.no_grad()
    def __init__(self, network: Any) -> None:
        config, body = network.config, network.model
        self.generation_config = network.generation_config
        self._heads, self._key_heads = config.num_attention_heads, config.num_key_value_heads
        self._head_size = body.layers[0].self_attn.head_dim
        self._frequencies, self._amplitude = body.rotary_emb.inv_freq.float(), body.rotary_emb.attention_scaling
        self._embeddings = body.embed_tokens.weight.detach()
        self._layers = [_Layer(body.layers.pop(0)) for _ in range(len(body.layers))]
        self._norm = _norm(body.norm)
        self._head = _fused(network.lm_head)

    def read(self, prompts: Sequence[Sequence[int]], room: int) -> tuple[KeyValues, torch.Tensor]:
        """What is kept of the prompts, with room for so many more tokens, and the logits in the order of its rows."""
        shape = len(self._layers), self._key_heads, self._head_size
        memory = KeyValues(prompts, room, shape, self._embeddings.dtype)
        states = [self._read(spans, memory) for spans in memory.chunks(_TOKENS_AT_ONCE)]
        return memory, self._head(self._norm(torch.cat(states)))

    def step(self, memory: KeyValues, tokens: torch.Tensor) -> torch.Tensor:
        """The logits after one more token in each row."""
        return self._head(self._norm(self._states(tokens, memory.advance(), memory.attend_to_all)))

    def _read(self, spans: list[Span], memory: KeyValues) -> torch.Tensor:
        tokens = torch.tensor([token for span in spans for token in span.tokens])
        positions = torch.cat([torch.arange(span.shared, span.length) for span in spans])
        last = torch.tensor([len(span.tokens) for span in spans]).cumsum(0) - 1
        return self._states(tokens, positions, partial(memory.attend_within, spans), last)

    def _states(
        self, tokens: torch.Tensor, positions: torch.Tensor, attend: _Attend, wanted: torch.Tensor | None = None
    ) -> torch.Tensor:
        angles = positions[:, None, None] * self._frequencies
        turns = torch.polar(torch.full_like(angles, self._amplitude), angles)
        states = self._embeddings[tokens]
        for depth, layer in enumerate(self._layers):
            heads = layer.project(layer.first_norm(states)).unflatten(1, (-1, self._head_size))
            _rotate(heads[:, : self._heads + self._key_heads], turns)
            queries, keys, values = heads.split([self._heads, self._key_heads, self._key_heads], 1)
            if wanted is not None and layer is self._layers[-1]:
                states, queries = states[wanted], queries[wanted]
            states += layer.merge(attend(depth, queries, keys, values))
            normed = layer.second_norm(states)
            states += layer.down(functional.silu(layer.gate(normed), inplace=True).mul_(layer.up(normed)))
        return states


class _Layer:
    def __init__(self, layer: Any) -> None:
        attention, mlp = layer.self_attn, layer.mlp
        for linear in (attention.q_proj, attention.k_proj):
            _pair_up(linear, attention.head_dim)
        self.first_norm, self.second_norm = _norm(layer.input_layernorm), _norm(layer.post_attention_layernorm)
        self.project = _fused(attention.q_proj, attention.k_proj, attention.v_proj)
        self.merge = _fused(attention.o_proj)
        self.gate, self.up, self.down = _fused(mlp.gate_proj), _fused(mlp.up_proj), _fused(mlp.down_proj)


def _fused(*linears: Any) -> Linear:
    bias = None if linears[0].bias is None else torch.cat([linear.bias for linear in linears])
    return half_weights(torch.cat([linear.weight for linear in linears]), bias)


def _norm(norm: Any) -> Callable[[torch.Tensor], torch.Tensor]:
    weight = norm.weight.detach()
    return partial(functional.rms_norm, normalized_shape=weight.shape, weight=weight, eps=norm.variance_epsilon)


def _pair_up(linear: Any, head_size: int) -> None:
    """Put the two numbers that rotate together side by side, which makes the rotation one complex product."""
    order = torch.arange(linear.out_features).view(-1, 2, head_size // 2).transpose(1, 2).flatten()
    for parameter in linear.parameters():
        parameter.data = parameter[order]


def _rotate(heads: torch.Tensor, turns: torch.Tensor) -> None:
    exact = heads.float()
    torch.view_as_complex(exact.unflatten(-1, (-1, 2))).mul_(turns)
    if exact is not heads:
        heads.copy_(exact)
