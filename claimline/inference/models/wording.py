from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from claimline.inference.models.encoder import Encoder
from claimline.inference.runtime import Runtime
from claimline.system.digests import digest


class WordingEncoder(Encoder):
    """The lower layers of a language model. A sentence encoder keeps a text's subject; these keep how it is put."""

    def __init__(self, folder: Path, runtime: Runtime, layers: int) -> None:
        super().__init__(folder, runtime)
        self.layers = layers

    @cached_property
    def identity(self) -> str:
        return digest(super().identity, self.layers)

    @cached_property
    def network(self) -> Any:
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self.tokenizer.padding_side = "right"
        network = self.load_network(self.runtime.weights_dtype, num_hidden_layers=self.layers)
        # The last normalisation was trained for the last layer.
        network.norm = torch.nn.Identity()
        return network.eval()

    def plain(self, text: str) -> str:
        return f"\n{super().plain(text)}"

    def pooled(self, outputs: Any, mask: torch.Tensor) -> torch.Tensor:
        """Without the first position, whose state is huge and says nothing."""
        states = torch.nn.functional.normalize(outputs.last_hidden_state.float(), dim=-1)
        return (states * mask.unsqueeze(-1))[:, 1:].sum(1)
