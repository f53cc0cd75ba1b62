from collections.abc import Sequence
from typing import Any

from claimline.inference.model import Model

_MAX_TOKENS = 320


class Writer(Model):
    """T5: a text in, a text out."""

    loader = "AutoModelForSeq2SeqLM"

    def inputs(self, texts: Sequence[str], *, cut: str = "right") -> Any:
        self.tokenizer.truncation_side = cut
        return self.tensors(list(texts), truncation=True, max_length=_MAX_TOKENS)

    def labels(self, texts: Sequence[str]) -> Any:
        encoded = self.inputs(texts)
        return encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)
