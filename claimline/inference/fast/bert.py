"""BERT, RoBERTa and DeBERTa on a CPU: no padding, and for a classifier only one token through the last layer."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from claimline.inference.fast.fusing import with_gelu, with_norm
from claimline.inference.fast.integers import Product
from claimline.inference.fast.linear import TILE, Kernel, has_amx, is_switched_on
from claimline.inference.fast.packing import Packing, Tokens, flat, joined_heads
from claimline.inference.fast.relative import LONGEST, Distances, RelativeAttention
from claimline.system.memory import release_freed_memory
from claimline.system.pauses import give_way

Watch = Callable[[int, Tensor], None]
"""Is shown each layer's number and input, a row a token. The layer may then overwrite those rows."""

_ROWS_AT_ONCE = 1024


def is_supported(network: Any) -> bool:
    config = network.config
    if config.model_type == "deberta-v2":
        known = config.relative_attention and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        known = known and getattr(config, "share_att_key", False) and not getattr(config, "conv_kernel_size", 0)
    else:
        known = config.model_type in ("bert", "roberta") and not config.is_decoder
    return bool(known) and config.hidden_act == "gelu" and network.device.type == "cpu" and is_switched_on()


class Bert:
    def __init__(self, network: Any, kernel: Kernel) -> None:
        self._network, self._base = network, network.base_model
        self._relative = network.config.model_type == "deberta-v2"
        self._tile = TILE if has_amx(next(network.parameters())) else 1
        self._classifies = classifies = network is not network.base_model
        last = len(self._base.encoder.layer) - 1
        self._layers = [
            _Layer(layer, network.config.num_attention_heads, kernel, first_only=classifies and at == last)
            for at, layer in enumerate(self._base.encoder.layer)
        ]

    def states(self, tokens: Tokens, kinds: Tokens | None = None, watch: Watch | None = None) -> Tensor:
        """A row a token; of a classifier, a row a text."""
        total = sum(map(len, tokens))
        # One more text fills the last tile, which spares each product its own padding.
        filler = [[0] * missing] if (missing := -total % self._tile) else []
        rows = self._states([*tokens, *filler], kinds and [*kinds, *filler], watch)
        return rows[: len(tokens) if self._classifies else total]

    def logits(self, tokens: Tokens, kinds: Tokens | None = None, watch: Watch | None = None) -> Tensor:
        first = self.states(tokens, kinds, watch)[:, None]
        pooler = self._network.pooler if self._relative else self._base.pooler
        return self._network.classifier(pooler(first) if pooler else first)

    @torch.no_grad()
    def drop_wide_weights(self) -> None:
        """Those of which it has narrow copies: 1.5 GB of a large network, which can then no longer run by itself."""
        distances = Distances(self._base.encoder) if self._relative else None
        for ours, theirs in zip(self._layers, self._base.encoder.layer, strict=True):
            if distances:
                ours.fix_distances(distances)
            for part in theirs.modules():
                if isinstance(part, torch.nn.Linear):
                    part.weight = None
        release_freed_memory()
        words = self._base.embeddings.word_embeddings
        if all(torch.equal(rows, rows.half().float()) for rows in words.weight.split(_ROWS_AT_ONCE)):
            words.half().register_forward_hook(lambda _, __, rows: rows.float())

    def _states(self, tokens: Tokens, kinds: Tokens | None, watch: Watch | None) -> Tensor:
        packing = Packing(list(map(len, tokens)))
        offset = self._base.embeddings.padding_idx + 1 if self._network.config.model_type == "roberta" else 0
        ids = flat(tokens)[None]
        rows = self._base.embeddings(
            input_ids=ids,
            token_type_ids=flat(kinds)[None] if kinds else torch.zeros_like(ids),
            position_ids=packing.positions()[None] + offset,
        )[0]
        distances = Distances(self._base.encoder) if self._relative else None
        for depth, layer in enumerate(self._layers):
            give_way()
            if watch:
                watch(depth, rows)
            rows = layer(rows, packing, distances)
        return rows


class _Layer:
    def __init__(self, layer: Any, heads: int, kernel: Kernel, *, first_only: bool) -> None:
        attention = layer.attention.self
        relative = hasattr(attention, "query_proj")
        query, key, value = (
            getattr(attention, f"{part}_proj" if relative else part) for part in ("query", "key", "value")
        )
        self._heads = heads
        self._query = kernel([query]) if first_only else None
        self._entry = kernel([key, value] if first_only else [key, value, query])
        self._exit = with_norm(kernel([layer.attention.output.dense]), layer.attention.output.LayerNorm)
        self._up = with_gelu(kernel([layer.intermediate.dense]))
        self._down = with_norm(kernel([layer.output.dense]), layer.output.LayerNorm)
        self._relative = RelativeAttention(query, key, heads) if relative else None
        self._attends_in_integers = isinstance(self._entry, Product) and not first_only

    def fix_distances(self, distances: Distances) -> None:
        """Projects them now, for good."""
        assert self._relative
        if self._attends_in_integers:
            self._relative.in_integers(distances)
        else:
            self._relative.within(distances, LONGEST)

    def __call__(self, rows: Tensor, packing: Packing, distances: Distances | None) -> Tensor:
        entries = self._entry(rows)
        if self._relative and distances and self._attends_in_integers:
            attended = self._relative.in_integers(distances)(entries, packing)
        else:
            parts = entries.split(rows.shape[1], dim=1)
            rows = rows[packing.starts] if self._query else rows
            attended = self._attended(rows, parts, packing, distances)
        rows = self._exit(attended, rows)
        return self._down(self._up(rows), rows)

    def _attended(self, rows: Tensor, parts: Sequence[Tensor], packing: Packing, distances: Distances | None) -> Tensor:
        keys, values = (packing.by_head(part, self._heads) for part in parts[:2])
        if self._query:
            queries = packing.firsts_by_head(self._query(rows), self._heads)
        else:
            queries = packing.by_head(parts[2], self._heads)
        relative = self._relative and distances and self._relative.within(distances, max(packing.lengths))
        attend = relative or scaled_dot_product_attention
        return joined_heads([attend(*run) for run in zip(queries, keys, values, strict=True)])
