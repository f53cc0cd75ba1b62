from collections import ChainMap
from collections.abc import Sequence
from functools import cached_property, partial

from claimline.inference.fast.beams import Written, beam_search
from claimline.inference.fast.linear import in_half
from claimline.inference.fast.t5 import T5
from claimline.inference.models.writer import Writer
from claimline.inference.threads import in_parallel, partitioned

_ADDED_TOKENS = 17

Rewrite = tuple[str, float]
"""A text, and its log-probability."""
Choices = tuple[str, str, tuple[str, ...]]


class Rewriter(Writer):
    """Writes a claim again as its evidence would have it."""

    def rewrite(self, pairs: Sequence[tuple[str, str]], *, beams: int, label: str | None = None) -> list[list[Rewrite]]:
        """For each (evidence, claim), the likeliest first."""
        return self.runtime.map(
            partial(self._rewrite, beams=beams),
            pairs,
            identity=lambda: (self.identity, beams),
            batch_characters=10_000,
            label=label,
        )

    def likelihoods(self, asked: Sequence[Choices], label: str | None = None) -> list[list[float]]:
        """For each (evidence, claim, texts), the log-probability that it would write each text."""
        return self.runtime.map(
            self._likelihoods,
            asked,
            identity=lambda: (self.identity, "likelihoods"),
            batch_characters=20_000,
            label=label,
        )

    def source(self, evidence: str, claim: str) -> str:
        """In the words of the entailment task on which T5 was trained."""
        return f"correct hypothesis: {self.plain(claim)} premise: {self.plain(evidence)}"

    @cached_property
    def _packed(self) -> T5:
        return T5(self.network, in_half)

    def _likelihoods(self, asked: list[Choices]) -> list[list[float]]:
        sources, network = self.tokens([self.source(evidence, claim) for evidence, claim, _ in asked]), self._packed
        targets = [self.tokens(list(map(self.plain, texts))) if texts else [] for _, _, texts in asked]

        def scored(row: int) -> list[float]:
            return network.likelihoods(sources[row], targets[row]).tolist() if targets[row] else []

        return in_parallel(scored, range(len(asked)), self.runtime.device)

    def _rewrite(self, pairs: list[tuple[str, str]], *, beams: int) -> list[list[Rewrite]]:
        limits = [len(self.tokenizer.tokenize(claim)) + _ADDED_TOKENS for _, claim in pairs]
        sources, network = self.tokens([self.source(*pair) for pair in pairs]), self._packed

        def search(rows: list[int]) -> dict[int, list[Written]]:
            written = beam_search(network, [sources[row] for row in rows], [limits[row] for row in rows], beams)
            return dict(zip(rows, written, strict=True))

        parts = partitioned(sorted(range(len(pairs)), key=limits.__getitem__), self.runtime.device)
        found = ChainMap(*in_parallel(search, parts, self.runtime.device))
        decode = partial(self.tokenizer.decode, skip_special_tokens=True)
        return [[(decode(tokens), score) for tokens, score in found[row]] for row in range(len(pairs))]
