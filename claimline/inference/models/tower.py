from typing import Any

import torch

from claimline.inference.models.encoder import Encoder


class Tower(Encoder):
    """One side of a dual encoder: DPR's, or any sentence encoder."""

    max_tokens = 256

    def load_network(self, dtype: torch.dtype, **options: Any) -> Any:
        config = self._load("AutoConfig")
        # AutoModel takes every DPR checkpoint for a question encoder, and leaves a context encoder's weights random.
        loader = config.architectures[0] if config.model_type == "dpr" else self.loader
        return self._load(loader, dtype=dtype, **options).to(self.runtime.device)

    def pooled(self, outputs: Any, mask: torch.Tensor) -> torch.Tensor:
        return super().pooled(outputs, mask) if "last_hidden_state" in outputs else outputs.pooler_output.float()
