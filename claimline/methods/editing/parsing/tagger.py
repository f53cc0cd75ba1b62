"""The built-in back end, which needs only the main environment."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file

from claimline.inference.models.word_states import WordStates
from claimline.methods.editing.parsing.decoding import best_constituents, best_frame
from claimline.methods.editing.parsing.network import Network
from claimline.system.digests import file_digest
from claimline.system.fingerprints import fingerprint
from claimline.text.parses import Parse, Words

WEIGHTS, LABELS = "tagger.safetensors", "labels.json"

Item = TypeVar("Item")


def of_equal_length(items: Iterable[Item], length: Callable[[Item], int]) -> list[list[Item]]:
    return [list(group) for _, group in groupby(sorted(items, key=length), length)]


class Tagger:
    def __init__(self, folder: Path, states: WordStates) -> None:
        self.folder, self._states = folder, states

    def parse(self, sentences: Sequence[Words], label: str | None = None) -> list[Parse]:
        return self._states.runtime.map(
            self._parse,
            sentences,
            identity=lambda: (self._states.identity, file_digest(self.folder / WEIGHTS), fingerprint(__name__)),
            batch_characters=30_000,
            label=label,
        )

    def _parse(self, sentences: list[Words]) -> list[Parse]:
        network, states = self._network, dict(zip(sentences, self._states.of(sentences), strict=True))
        found = {}
        for group in of_equal_length(sentences, len):
            words = network.read(group, [states[sentence] for sentence in group])
            tags, spans = network.tags(words).argmax(-1).tolist(), network.span_scores(words).cpu().numpy()
            for row, member in enumerate(group):
                found[member] = Parse(
                    member, [self._labels["tags"][at] for at in tags[row]], best_constituents(spans[row]), []
                )
            if verbs := (network.verbs(words).squeeze(-1) > 0).nonzero().tolist():
                for (row, verb), scores in zip(verbs, network.role_scores(words, verbs).cpu().numpy(), strict=True):
                    found[group[row]].frames.append(best_frame(scores, self._labels["roles"], verb))
        return [found[asked] for asked in sentences]

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        return json.loads((self.folder / LABELS).read_bytes())

    @cached_property
    def _network(self) -> Network:
        weights = load_file(self.folder / WEIGHTS)
        network = Network(len(weights["entry.0.weight"]) - 1, len(self._labels["tags"]), len(self._labels["roles"]))
        network.load_state_dict(weights)
        return network.to(self._states.runtime.device, torch.float32).eval()
