"""Beam search with T5. A text's beams share its source and one tree of written tokens, so no key is ever copied."""

from collections.abc import Sequence
from functools import partial
from math import gcd

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from claimline.inference.fast.packing import Tokens, joined_heads
from claimline.inference.fast.t5 import T5, attention
from claimline.system.pauses import give_way

Written = tuple[list[int], float]
"""Tokens without the closing one, and their log-probability with it."""


def beam_search(t5: T5, sources: Tokens, limits: Sequence[int], beams: int) -> list[list[Written]]:
    """For each source, the likeliest texts that end within its limit of tokens."""
    tree, found = _Tree(t5, sources, beams, max(limits)), [list[Written]() for _ in sources]
    rows = list(range(len(sources)))
    tokens = torch.full((len(rows), beams), t5.config.decoder_start_token_id, device=t5.device)
    written = tokens.new_zeros(len(rows), beams, 0)
    scores = torch.full(tokens.shape, -torch.inf, device=t5.device).index_fill(1, tokens.new_zeros(1), 0)
    for length in range(1, max(limits) + 1):
        give_way()
        scores, parents, tokens = _likeliest(tree.logits(tokens), scores, 2 * beams)
        ends = tokens == t5.config.eos_token_id
        for at, rank in (ends & scores.isfinite())[:, :beams].nonzero().tolist():
            ended = (written[at, parents[at, rank]].tolist(), float(scores[at, rank]))
            found[rows[at]] = sorted([*found[rows[at]], ended], key=lambda hypothesis: -hypothesis[1])[:beams]
        scores, ranks = scores.masked_fill(ends, -torch.inf).topk(beams)
        parents, tokens = parents.gather(1, ranks), tokens.gather(1, ranks)
        written = torch.cat([written.take_along_dim(parents[..., None], 1), tokens[..., None]], 2)
        tree.branch(parents)
        going = [
            at
            for at, (row, best) in enumerate(zip(rows, scores[:, 0].tolist(), strict=True))
            if length < limits[row] and (len(found[row]) < beams or best > found[row][-1][1])
        ]
        if not going:
            break
        if len(going) < len(rows):
            rows, scores, tokens, written = [rows[at] for at in going], scores[going], tokens[going], written[going]
            tree.keep(going)
    return found


def _likeliest(logits: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each text's best continuations: score, beam and token. They lie in the blocks of tokens whose best is best."""
    words = logits.shape[2]
    size = gcd(words, 128)
    blocks = logits.log_softmax(2).unflatten(2, (-1, size))
    best = (blocks.amax(3) + scores[..., None]).flatten(1).topk(count).indices
    held = blocks.flatten(1, 2).take_along_dim(best[..., None], 1) + scores.gather(1, best * size // words)[..., None]
    scores, places = held.flatten(1).topk(count)
    places = best.gather(1, places // size) * size + places % size
    return scores, places // words, places % words


class _Tree:
    """The keys and values of every token that any beam has written, and which of them lie on each beam's path."""

    def __init__(self, t5: T5, sources: Tokens, beams: int, longest: int) -> None:
        self._t5, self._beams, lengths = t5, beams, list(map(len, sources))
        self._sources = [
            [self._by_head(pad_sequence(part.split(lengths), batch_first=True)).contiguous() for part in layer]
            for layer in t5.read(sources)
        ]
        like = self._sources[0][0]
        self._present = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None, None, None]).to(t5.device)
        shape = (len(sources), t5.heads, longest * beams, like.shape[3])
        self._written = [[like.new_empty(shape) for _ in layer] for layer in self._sources]
        self._bias, self._diagonal = t5.writing_bias(longest), torch.eye(beams, dtype=torch.bool, device=t5.device)
        self._paths = self._diagonal.new_zeros(len(sources), beams, 0)

    def logits(self, tokens: Tensor) -> Tensor:
        """Adds a token to each beam. By text, beam and next token."""
        self._paths = torch.cat([self._paths, self._diagonal.expand(len(tokens), -1, -1)], 2)
        length = self._paths.shape[2] // self._beams
        bias = self._bias[:, length - 1, None, :length].repeat_interleave(self._beams, 2)
        bias = torch.where(self._paths[:, None], bias, -torch.inf)
        self_attention = [partial(self._attend, layer, bias) for layer in self._written]
        cross = [partial(self._recall, *layer) for layer in self._sources]
        return self._t5.write(tokens.flatten(), self_attention, cross).unflatten(0, tokens.shape)

    def branch(self, parents: Tensor) -> None:
        self._paths = self._paths.take_along_dim(parents[..., None], 1)

    def keep(self, texts: list[int]) -> None:
        self._paths, self._present, used = self._paths[texts], self._present[texts], self._paths.shape[2]
        self._sources = [[part[texts] for part in layer] for layer in self._sources]
        for layer in self._written:
            for at, part in enumerate(layer):
                part[: len(texts), :, :used] = part[texts, :, :used]
                layer[at] = part[: len(texts)]

    def _attend(self, written: list[Tensor], bias: Tensor, queries: Tensor, *added: Tensor) -> Tensor:
        keys, values = (part[:, :, : bias.shape[3]] for part in written)
        keys[:, :, -self._beams :], values[:, :, -self._beams :] = map(self._by_beam, added)
        return joined_heads([attention(self._by_beam(queries), keys, values, bias)])

    def _recall(self, keys: Tensor, values: Tensor, queries: Tensor) -> Tensor:
        return joined_heads([attention(self._by_beam(queries), keys, values, self._present)])

    def _by_beam(self, rows: Tensor) -> Tensor:
        return self._by_head(rows.unflatten(0, (-1, self._beams)))

    def _by_head(self, texts: Tensor) -> Tensor:
        return texts.unflatten(2, (self._t5.heads, -1)).transpose(1, 2)
