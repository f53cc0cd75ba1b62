from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from claimline.detection.detector import pair_of
from claimline.detection.settings import DetectorSettings
from claimline.inference.classifier import Pair, PairClassifier
from claimline.inference.tuning import save_tuned, tune
from claimline.ratings import VERDICTS
from claimline.records import Case

# The paper's own reasoning: what makes a half-truth neither entails nor contradicts it.
_VERDICT_OF_NLI = {"entailment": "true", "neutral": "half-true", "contradiction": "false"}


def train_detector(
    base: PairClassifier, cases: Sequence[Case], verdicts: Sequence[str], settings: DetectorSettings, folder: Path
) -> list[float]:
    """Tune `base` and save it in `folder`. An NLI model keeps its head; any other encoder gets a new one."""
    own = AutoConfig.from_pretrained(base.folder).id2label
    labels = [_VERDICT_OF_NLI.get(own[index].lower(), "") for index in sorted(own)]
    if sorted(labels) != sorted(VERDICTS):
        labels = list(VERDICTS)
    torch.manual_seed(settings.seed)
    network = base.load_network(
        torch.float32,
        id2label=dict(enumerate(labels)),
        label2id={label: index for index, label in enumerate(labels)},
        ignore_mismatched_sizes=True,
    )
    _freeze(network, settings.frozen_layers)
    base.tokenizer.model_max_length = settings.max_tokens

    def loss_of(batch: list[tuple[Pair, str]]) -> torch.Tensor:
        gold = torch.tensor([labels.index(verdict) for _, verdict in batch], device=network.device)
        return torch.nn.functional.cross_entropy(network(**base.inputs([pair for pair, _ in batch])).logits, gold)

    examples = list(zip(map(pair_of, cases), verdicts, strict=True))
    losses = tune(base, network, examples, loss_of, settings, name="detector")
    save_tuned(base, network, folder)
    return losses


def _freeze(network: Any, layers: int) -> None:
    frozen = ("embeddings.", *(f".layer.{layer}." for layer in range(layers)))
    for name, weight in network.named_parameters():
        weight.requires_grad = not any(part in name for part in frozen)
