"""T5 without padding."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, rms_norm, scaled_dot_product_attention

from claimline.inference.fast.linear import Kernel
from claimline.inference.fast.packing import Packing, Tokens, flat, joined_heads
from claimline.system.pauses import give_way

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]
"""From queries, keys and values, a row a token, to what each query takes from the values."""

attention = partial(scaled_dot_product_attention, scale=1.0)


class T5:
    def __init__(self, network: Any, kernel: Kernel) -> None:
        self.config, self.device, self.heads = network.config, network.device, network.config.num_heads
        self._encoder, self._decoder = network.encoder, network.decoder
        self._reading = [_Block(block, kernel) for block in network.encoder.block]
        self._writing = [_Block(block, kernel) for block in network.decoder.block]
        self._head = kernel([network.lm_head])

    def read(self, sources: Tokens) -> list[list[Tensor]]:
        """For each layer of the decoder, the keys and the values of the sources' tokens."""
        packing, rows = Packing(list(map(len, sources))), self._encoder.embed_tokens(flat(sources).to(self.device))
        attend = self._within(packing, _bias(self._encoder, max(packing.lengths)))
        for block in self._reading:
            give_way()
            rows = block.feed(block.attend(rows, attend))
        rows = _norm(self._encoder.final_layer_norm, rows)
        return [block.memory(rows).chunk(2, dim=1) for block in self._writing]

    def write(
        self, tokens: Tensor, self_attention: Sequence[Attend], cross: Sequence[Callable[[Tensor], Tensor]]
    ) -> Tensor:
        """The scores of what follows each token. `self_attention` sees earlier tokens, and `cross` the source."""
        rows = self._decoder.embed_tokens(tokens)
        for block, attend, recall in zip(self._writing, self_attention, cross, strict=True):
            rows = block.feed(block.recall(block.attend(rows, attend), recall))
        rows = _norm(self._decoder.final_layer_norm, rows)
        return self._head(rows * self.config.d_model**-0.5 if self.config.scale_decoder_outputs else rows).float()

    def writing_bias(self, length: int) -> Tensor:
        """By head, query and key, with the future hidden."""
        future = torch.ones(length, length, dtype=torch.bool, device=self.device).triu(1)
        return _bias(self._decoder, length).masked_fill(future, -torch.inf)

    def loss(self, sources: Tokens, targets: Tokens) -> Tensor:
        read, written = list(map(len, sources)), list(map(len, targets))

        def recall(keys: Tensor, values: Tensor, queries: Tensor) -> Tensor:
            texts = zip(queries.split(written), keys.split(read), values.split(read), strict=True)
            by_head = ([part.unflatten(1, (self.heads, -1)).transpose(0, 1)[None] for part in text] for text in texts)
            return joined_heads([attention(*text) for text in by_head])

        cross = [partial(recall, *memory) for memory in self.read(sources)]
        return cross_entropy(self._forced(targets, cross), flat(targets).to(self.device))

    def likelihoods(self, source: Sequence[int], targets: Tokens) -> Tensor:
        """The log-probability of each of several targets. They share one reading of the source."""
        written = list(map(len, targets))

        def recall(keys: Tensor, values: Tensor, queries: Tensor) -> Tensor:
            parts = (part.unflatten(1, (self.heads, -1)).transpose(0, 1)[None] for part in (queries, keys, values))
            return joined_heads([attention(*parts)])

        cross = [partial(recall, *memory) for memory in self.read([source])]
        logits = self._forced(targets, cross)
        losses = cross_entropy(logits, flat(targets).to(self.device), reduction="none")
        return -torch.stack([each.sum() for each in losses.split(written)])

    def _forced(self, targets: Tokens, cross: Sequence[Callable[[Tensor], Tensor]]) -> Tensor:
        """The scores at each token of the targets, given the tokens before it."""
        written = list(map(len, targets))
        self_attention = [self._within(Packing(written), self.writing_bias(max(written)))] * len(cross)
        given = flat([[self.config.decoder_start_token_id, *target[:-1]] for target in targets])
        return self.write(given.to(self.device), self_attention, cross)

    def _within(self, packing: Packing, bias: Tensor) -> Attend:
        biases = [bias[None, :, :length, :length] for _, length in packing.runs]

        def attend(*parts: Tensor) -> Tensor:
            runs = zip(*(packing.by_head(part, self.heads) for part in parts), biases, strict=True)
            return joined_heads([_biased(*run) for run in runs])

        return attend


class _Block:
    def __init__(self, block: Any, kernel: Kernel) -> None:
        self._norms = [layer.layer_norm for layer in block.layer]
        attention, feed = block.layer[0].SelfAttention, block.layer[-1].DenseReluDense
        self._entry, self._exit = (
            kernel([attention.q, attention.k, attention.v]),
            kernel([attention.o]),
        )
        self._gated, self._activation = not hasattr(feed, "wi"), feed.act
        self._up = kernel([feed.wi_0, feed.wi_1] if self._gated else [feed.wi])
        self._down = kernel([feed.wo])
        if block.is_decoder:
            cross = block.layer[1].EncDecAttention
            self.memory = kernel([cross.k, cross.v])
            self._ask, self._recalled = kernel([cross.q]), kernel([cross.o])

    def attend(self, rows: Tensor, attend: Attend) -> Tensor:
        return rows + self._exit(attend(*self._entry(_norm(self._norms[0], rows)).chunk(3, dim=1)))

    def recall(self, rows: Tensor, recall: Callable[[Tensor], Tensor]) -> Tensor:
        return rows + self._recalled(recall(self._ask(_norm(self._norms[1], rows))))

    def feed(self, rows: Tensor) -> Tensor:
        wide = self._up(_norm(self._norms[-1], rows))
        if not self._gated:
            return rows + self._down(self._activation(wide))
        gate, wide = wide.chunk(2, dim=1)
        return rows + self._down(self._activation(gate) * wide)


def _biased(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """PyTorch's own attention takes a slow path when the bias is being learned."""
    return (queries @ keys.mT + bias).softmax(-1) @ values


def _bias(stack: Any, length: int) -> Tensor:
    return stack.block[0].layer[0].SelfAttention.compute_bias(length, length)[0]


def _norm(norm: Any, rows: Tensor) -> Tensor:
    return rms_norm(rows, norm.weight.shape, norm.weight, norm.variance_epsilon)
