"""What a classifier keeps of the checkpoint that it is tuned from: its head, and its lower layers."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from claimline.errors import InputError
from claimline.inference.models.classifier import PairClassifier

_NOT_ENTAILED = ("not_entailment", "non_entailment")


def inherit_head(network: Any, base: PairClassifier, origins: Sequence[str]) -> None:
    """Each output starts as the checkpoint's output for its origin. Only a checkpoint without a head gets a new one."""
    config = AutoConfig.from_pretrained(base.folder)
    rows = {label.lower().replace("-", "_").replace(" ", "_"): row for row, label in config.id2label.items()}
    classifies = any(name.endswith("ForSequenceClassification") for name in config.architectures or ())
    if not classifies and (config.architectures or "entailment" not in rows):
        return
    shared = next((rows[label] for label in _NOT_ENTAILED if label in rows), None)
    if shared is not None:
        rows = {"neutral": shared, "contradiction": shared} | rows
    if not rows.keys() >= set(origins):
        raise InputError(
            f"The model in {base.folder} has the labels {', '.join(config.id2label.values())}, expected entailment "
            "with neutral and contradiction, or with not_entailment. Name an NLI model or a plain encoder in "
            "params.yaml, or correct id2label in the model's config.json."
        )
    old, new, chosen = _head(base.load_network(torch.float32)), _head(network), [rows[origin] for origin in origins]
    new.weight.data = old.weight.data[chosen]
    if old.bias is not None:
        # The outputs that start as "not entailed" divide its probability among them.
        shares = [math.log(Counter(chosen)[row]) if row == shared else 0.0 for row in chosen]
        new.bias.data = old.bias.data[chosen] - old.bias.new_tensor(shares)


def freeze(network: Any, layers: int, folder: Path) -> None:
    """The embeddings and the lowest layers, found by the network's shape, since each architecture has its own names."""
    body = network.base_model
    stacks = [
        module
        for module in body.modules()
        if isinstance(module, torch.nn.ModuleList) and len(module) == network.config.num_hidden_layers
    ]
    inner = {id(module) for stack in stacks for layer in stack for module in layer.modules()}
    stacks = [stack for stack in stacks if id(stack) not in inner]
    if layers and (len(stacks) != 1 or network.config.is_encoder_decoder):
        raise InputError(
            f"The model in {folder} has no single stack of layers, so its lower ones cannot be frozen. "
            "Set frozen_layers to 0 or null in params.yaml."
        )
    frozen = [
        module
        for name, module in body.named_modules()
        if id(module) not in inner and (isinstance(module, torch.nn.Embedding) or _prepares_embeddings(name))
    ]
    for module in [*frozen, *(stacks[0][:layers] if layers else ())]:
        module.requires_grad_(False)


def _prepares_embeddings(name: str) -> bool:
    """DeBERTa's encoder.LayerNorm normalises its embeddings of distance."""
    return name.startswith(("embed", "emb_")) or name == "encoder.LayerNorm"


def _head(network: Any) -> Any:
    return [module for module in network.modules() if isinstance(module, torch.nn.Linear)][-1]
