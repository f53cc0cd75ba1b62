"""Constrained beam search. T5 writes only what goes in the gaps, so the words around them cannot change."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch

from claimline.inference.models.writer import Writer

MAX_GAPS = 8
_FILL_TOKENS = 12
_MARKS = [f"<extra_id_{number}>" for number in range(MAX_GAPS + 1)]


class Masked(NamedTuple):
    header: str
    kept: tuple[str, ...]
    """A gap lies between each two."""

    def filled(self, fillings: Sequence[str]) -> str:
        return "".join(piece + filling for piece, filling in zip(self.kept, [*fillings, ""], strict=True))


class Infiller(Writer):
    def fill(self, texts: Sequence[Masked], *, beams: int, label: str | None = None) -> list[list[str]]:
        """Each text with its gaps filled in up to `beams` ways, the likeliest first."""
        return self.runtime.map(
            partial(self._fill, beams=beams),
            texts,
            identity=lambda: (self.identity, beams),
            batch_characters=4000,
            label=label,
        )

    def source(self, text: Masked) -> str:
        plain = text._replace(kept=tuple(map(self.plain, text.kept)))
        return f"[{self.plain(text.header)}] {plain.filled(_MARKS[: len(text.kept) - 1])}"

    def target(self, fillings: Sequence[str]) -> str:
        return "".join(f"{_MARKS[at]} {self.plain(text)}" for at, text in enumerate(fillings)) + _MARKS[len(fillings)]

    def _fill(self, texts: list[Masked], *, beams: int) -> list[list[str]]:
        gaps = [len(text.kept) - 1 for text in texts]
        generated = self.network.generate(
            **self.inputs(list(map(self.source, texts)), cut="left"),
            num_beams=beams,
            num_return_sequences=beams,
            max_new_tokens=max(gaps) * (_FILL_TOKENS + 1) + 2,
            logits_processor=[partial(self._constrain, gaps=[count for count in gaps for _ in range(beams)])],
        )
        written = [re.split(r"<extra_id_\d+>", text)[1:-1] for text in self.tokenizer.batch_decode(generated)]
        return [
            list(
                dict.fromkeys(
                    text.filled([each.strip() for each in fillings]) for fillings in found if len(fillings) == gaps[row]
                )
            )
            for row, text in enumerate(texts)
            for found in [written[row * beams : (row + 1) * beams]]
        ]

    def _constrain(self, written: torch.Tensor, scores: torch.Tensor, *, gaps: list[int]) -> torch.Tensor:
        """The gaps are filled in order, each with at least one token and a bounded number, and then the text ends."""
        marks, allowed = self.tokenizer.convert_tokens_to_ids(_MARKS), torch.zeros_like(scores, dtype=torch.bool)
        ordinary = torch.arange(scores.shape[1], device=scores.device) < len(self.tokenizer)
        ordinary[[*self.tokenizer.all_special_ids, *marks]] = False
        for row, tokens in enumerate(written.tolist()):
            opened = [at for at, token in enumerate(tokens) if token in marks]
            length = len(tokens) - 1 - opened[-1] if opened else _FILL_TOKENS
            if len(opened) > gaps[row]:
                allowed[row, self.tokenizer.eos_token_id] = True
                continue
            if length < _FILL_TOKENS:
                allowed[row] = ordinary
            allowed[row, marks[len(opened)]] = length > 0
        return scores.masked_fill(~allowed, -torch.inf)
