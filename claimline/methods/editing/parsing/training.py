"""Train the built-in tagger on a treebank."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout

from claimline.inference.models.tuning import tune
from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.network import Network
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.parsing.tagger import LABELS, WEIGHTS, of_equal_length
from claimline.system.digests import digest
from claimline.text.parses import Parse, as_tags

_DROPOUT = 0.1
_FEWEST_STEPS = 80


def train_tagger(encoder: WordStates, gold: Sequence[Parse], settings: TaggerSettings, folder: Path) -> list[float]:
    sentences = [parse.words for parse in gold]
    states = dict(zip(sentences, encoder.of(sentences, "reading the treebank"), strict=True))
    tags = sorted({tag for parse in gold for tag in parse.tags})
    labels = sorted({role.label for parse in gold for frame in parse.frames for role in frame} | {"V"})
    roles = ["O", *(f"{side}-{label}" for label in labels for side in "BI")]
    torch.manual_seed(settings.seed)
    network = Network(states[sentences[0]].shape[1], len(tags), len(roles)).to(encoder.runtime.device)
    # An example is as long as its sentence, which makes `tune` batch sentences of like length.
    examples = {digest(parse) + "." * len(parse.words): parse for parse in gold}

    def loss_of(batch: list[str]) -> torch.Tensor:
        parses, total = [examples[key] for key in batch], torch.zeros((), device=encoder.runtime.device)
        for group in of_equal_length(parses, lambda parse: len(parse.words)):
            words = network.read([parse.words for parse in group], [states[parse.words] for parse in group])
            total = total + _loss(network, dropout(words, _DROPOUT), group, tags, roles)
        return total / sum(len(parse.words) for parse in parses)

    # The layers start from nothing, so a small treebank needs more passes.
    epochs = max(settings.epochs, _FEWEST_STEPS * settings.batch_size // len(examples))
    losses = tune(
        encoder, network, list(examples), loss_of, settings.model_copy(update={"epochs": epochs}), name="tagger"
    )
    save_file({name: weight.cpu() for name, weight in network.state_dict().items()}, folder / WEIGHTS)
    (folder / LABELS).write_text(json.dumps({"tags": tags, "roles": roles}), encoding="utf-8")
    return losses


def _loss(network: Network, words: torch.Tensor, group: list[Parse], tags: list[str], roles: list[str]) -> torch.Tensor:
    def chosen(scores: torch.Tensor, gold: list[list[str]], labels: list[str]) -> torch.Tensor:
        wanted = torch.tensor([labels.index(label) for parse in gold for label in parse], device=words.device)
        return cross_entropy(scores.flatten(0, 1), wanted, reduction="sum")

    def marked(scores: torch.Tensor, places: Sequence[tuple[int, ...]]) -> torch.Tensor:
        wanted = torch.zeros_like(scores)
        for place in places:
            wanted[place] = 1
        return binary_cross_entropy_with_logits(scores, wanted, reduction="none")

    frames = [(row, frame) for row, parse in enumerate(group) for frame in parse.frames]
    verbs = [(row, next(role.start for role in frame if role.label == "V")) for row, frame in frames]
    spans = [(row, start, end - 1) for row, parse in enumerate(group) for start, end in parse.constituents]
    loss = chosen(network.tags(words), [parse.tags for parse in group], tags)
    loss = loss + marked(network.verbs(words).squeeze(-1), verbs).sum()
    loss = loss + marked(network.span_scores(words), spans).triu(1).sum()
    if verbs:
        gold = [as_tags(frame, words.shape[1]) for _, frame in frames]
        loss = loss + chosen(network.role_scores(words, verbs), gold, roles)
    return loss
