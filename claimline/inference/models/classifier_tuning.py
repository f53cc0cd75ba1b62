"""Tune a pretrained encoder to classify pairs of texts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import torch

from claimline.inference.fast.bert import Bert, is_supported
from claimline.inference.fast.int16 import in_int16
from claimline.inference.fast.learning import trainable_in_int16
from claimline.inference.fast.linear import Linear, trainable
from claimline.inference.fast.packing import picked
from claimline.inference.models.checkpoints import freeze, inherit_head
from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.inference.models.classifier_settings import ClassifierSettings
from claimline.inference.models.tuning import save_tuned, tune, tunes_in_integers

Example = tuple[Pair, Sequence[float]]
"""A pair, and the probability that each label should get."""


def certain(label: str, labels: Sequence[str]) -> list[float]:
    return [float(other == label) for other in labels]


def tune_classifier(
    base: PairClassifier,
    examples: Sequence[Example],
    labels: Mapping[str, str],
    settings: ClassifierSettings,
    folder: Path,
    name: str,
    *,
    pull_back: float = 0,
) -> list[float]:
    """`labels` maps each label to the one of `base` that it starts from, if `base` has a head. Returns the losses.

    The tuned weights are then moved the share `pull_back` of the way back to where they started.
    """
    torch.manual_seed(settings.seed)
    network = base.load_network(
        torch.float32,
        id2label=dict(enumerate(labels)),
        label2id={label: index for index, label in enumerate(labels)},
        ignore_mismatched_sizes=True,
    )
    inherit_head(network, base, list(labels.values()))
    if settings.frozen_layers is not None:
        freeze(network, settings.frozen_layers, base.folder)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout) and not settings.dropout:
            module.p = 0.0
    base.tokenizer.model_max_length = settings.max_tokens
    kernel = _in_integers if tunes_in_integers(base, network) else trainable
    packed = Bert(network, kernel) if is_supported(network) and not settings.dropout else None
    tokenizing = Lock()

    def loss_of(batch: list[Example]) -> torch.Tensor:
        pairs, targets = zip(*batch, strict=True)
        if packed:
            with tokenizing:
                encoded = base.encoded(pairs)
            rows = sorted(range(len(pairs)), key=lambda row: len(encoded["input_ids"][row]))
            logits, targets = packed.logits(*picked(encoded, rows)), tuple(targets[row] for row in rows)
        else:
            logits = network(**base.inputs(pairs)).logits
        return torch.nn.functional.cross_entropy(logits.float(), torch.tensor(targets, device=network.device))

    starts = [
        (weight, weight.detach().clone()) for weight in network.parameters() if pull_back and weight.requires_grad
    ]
    losses = tune(base, network, examples, loss_of, settings, name=name, parallel=packed is not None)
    for weight, start in starts:
        weight.data.lerp_(start, pull_back)
    save_tuned(base, network, folder)
    return losses


def _in_integers(layers: Sequence[Any]) -> Linear:
    """Frozen layers are the lowest, so no gradient passes through them, and their steps can be fused."""
    return (trainable_in_int16 if layers[0].weight.requires_grad else in_int16)(layers)
