from collections.abc import Sequence
from functools import partial

from claimline.inference.writer import Writer

_ADDED_TOKENS = 18

Rewrite = tuple[str, float]
"""A text, and its log-probability."""


class Rewriter(Writer):
    """Writes a claim again as its evidence would have it."""

    def rewrite(self, pairs: Sequence[tuple[str, str]], *, beams: int, label: str | None = None) -> list[list[Rewrite]]:
        """For each (evidence, claim), the likeliest first."""
        return self.runtime.map(
            partial(self._rewrite, beams=beams),
            pairs,
            identity=lambda: (self.identity, beams),
            batch_characters=4000,
            label=label,
        )

    def source(self, evidence: str, claim: str) -> str:
        """In the words of the entailment task on which T5 was trained."""
        return f"correct hypothesis: {self.plain(claim)} premise: {self.plain(evidence)}"

    def _rewrite(self, pairs: list[tuple[str, str]], *, beams: int) -> list[list[Rewrite]]:
        limits = [len(self.tokenizer.tokenize(claim)) + _ADDED_TOKENS for _, claim in pairs]
        generated = self.network.generate(
            **self.inputs([self.source(*pair) for pair in pairs]),
            num_beams=beams,
            num_return_sequences=beams,
            max_new_tokens=max(limits),
            length_penalty=0.0,
            output_scores=True,
            return_dict_in_generate=True,
        )
        found: list[list[Rewrite]] = [[] for _ in pairs]
        for at, (tokens, score) in enumerate(zip(generated.sequences, generated.sequences_scores, strict=True)):
            if self.tokenizer.eos_token_id in tokens[: limits[at // beams]]:
                found[at // beams].append((self.tokenizer.decode(tokens, skip_special_tokens=True), float(score)))
        return found
