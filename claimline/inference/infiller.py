import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from claimline.inference.model import Model

_MAX_TOKENS = 256
_MAX_FILL_TOKENS = 12
_OPEN, _CLOSE = "<extra_id_0>", "<extra_id_1>"


class Gap(NamedTuple):
    header: str
    before: str
    after: str


class Infiller(Model):
    """T5, which writes only what goes in the gap, so the words around it cannot change."""

    loader = "AutoModelForSeq2SeqLM"

    def fill(self, gaps: Sequence[Gap], *, beams: int, label: str | None = None) -> list[list[str]]:
        """Each gap's distinct fillings, likeliest first."""
        return self.runtime.map(
            partial(self._fill, beams=beams),
            gaps,
            identity=lambda: (self.identity, beams),
            batch_characters=4000,
            label=label,
        )

    def inputs(self, gaps: Sequence[Gap]) -> Any:
        self.tokenizer.truncation_side = "left"
        texts = [f"[{self.plain(gap.header)}] {self.plain(gap.before)}{_OPEN}{self.plain(gap.after)}" for gap in gaps]
        return self.tensors(texts, truncation=True, max_length=_MAX_TOKENS)

    def targets(self, fillings: Sequence[str]) -> Any:
        encoded = self.tensors([f"{_OPEN} {self.plain(text)}{_CLOSE}" for text in fillings], add_special_tokens=False)
        return encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)

    def _fill(self, gaps: list[Gap], *, beams: int) -> list[list[str]]:
        generated = self.network.generate(
            **self.inputs(gaps),
            num_beams=beams,
            num_return_sequences=beams,
            max_new_tokens=_MAX_FILL_TOKENS + 2,
            eos_token_id=self.tokenizer.convert_tokens_to_ids(_CLOSE),
        )
        # A filling that never closes, or that holds a token T5 cannot write, does not match.
        found = [re.search(f"{_OPEN}([^<]+){_CLOSE}", text) for text in self.tokenizer.batch_decode(generated)]
        groups = (found[start : start + beams] for start in range(0, len(found), beams))
        return [list(dict.fromkeys(text for each in group if each and (text := each[1].strip()))) for group in groups]
