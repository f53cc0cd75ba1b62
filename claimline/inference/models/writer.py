from collections.abc import Sequence
from typing import Any

import torch

from claimline.errors import InputError
from claimline.inference.models.model import Model

_MAX_TOKENS = 320


class Writer(Model):
    """T5: a text in, a text out."""

    loader = "AutoModelForSeq2SeqLM"

    def load_network(self, dtype: torch.dtype, **options: Any) -> Any:
        network = super().load_network(dtype, **options)
        if network.config.model_type != "t5":
            raise InputError(f"The model in {self.folder} is not a T5. Name one as models.editor in params.yaml.")
        return network

    def inputs(self, texts: Sequence[str], *, cut: str = "right") -> Any:
        self.tokenizer.truncation_side = cut
        return self.tensors(list(texts), truncation=True, max_length=_MAX_TOKENS)

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        self.tokenizer.truncation_side = "right"
        return self.tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]

    def labels(self, texts: Sequence[str]) -> Any:
        encoded = self.inputs(texts)
        return encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)
