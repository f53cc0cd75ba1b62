"""The strong NLI model. It is never tuned, so what it makes of a pair is cached for good."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from threading import local
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from claimline.errors import InputError
from claimline.inference.batching import in_groups
from claimline.inference.fast.bert import Bert, is_supported
from claimline.inference.fast.int8 import in_8_bits
from claimline.inference.fast.packing import picked
from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.inference.models.nli import STANCE_OF
from claimline.records import Stance

_BATCH_CHARACTERS = 40_000
_WORD = re.compile(r"[^\W\d_]+")
_DEPTH = 7 / 8
"""How far up the network a word's vector says the most about whether the passage supports it."""

WORD_OR_NUMBER = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+")

_Passed = tuple[torch.Tensor, Sequence[torch.Tensor]]
"""The logits of some pairs, and each one's states at one depth, a row a token."""


class Impression(NamedTuple):
    """Three probabilities, the vector from which the model made them, and its vector for each word of the statement."""

    supports: float
    neutral: float
    refutes: float
    state: NDArray[np.float16]
    words: Sequence[str]
    word_states: NDArray[np.float16]

    @property
    def stance(self) -> Stance:
        return list(Stance)[int(np.argmax(self[:3]))]


class Reader(PairClassifier):
    def read(self, pairs: Sequence[Pair], label: str | None = None) -> list[Impression]:
        """How each passage bears on its statement."""
        return self.runtime.map(
            self._read, pairs, identity=lambda: self.identity, batch_characters=_BATCH_CHARACTERS, label=label
        )

    def is_name(self, word: str) -> bool:
        """Whether the word is commoner with a capital, by the tokenizer: it numbers its pieces by frequency."""
        return not self._is_plain_word(word.lower())

    def in_usual_case(self, text: str) -> str:
        """A text that is all in capitals gets them only on its names and its first word."""
        if not text.isupper() or " " not in text:
            return text
        text = _WORD.sub(lambda word: word[0].capitalize() if self.is_name(word[0]) else word[0].lower(), text)
        return text[0].upper() + text[1:]

    @cached_property
    def _is_plain_word(self) -> Callable[[str], bool]:
        @lru_cache(maxsize=1 << 14)
        def is_plain(word: str) -> bool:
            small, capital = self.tokenizer([f" {word}", f" {word.capitalize()}"], add_special_tokens=False).input_ids
            return small == capital or (len(small) == 1 and (len(capital) > 1 or small < capital))

        return is_plain

    @cached_property
    def _packed(self) -> Bert:
        packed = Bert(self.network, in_8_bits)
        packed.drop_wide_weights()
        return packed

    @cached_property
    def _order(self) -> list[int]:
        """The model's outputs for support, neutrality and refutation."""
        rows = {label.lower(): row for row, label in self.network.config.id2label.items()}
        if set(rows) != set(STANCE_OF):
            raise InputError(
                f"{self.folder} has the labels {', '.join(rows)}, expected {', '.join(STANCE_OF)}. "
                "Name an NLI model as models.reader in params.yaml."
            )
        return [rows[label] for label in STANCE_OF]

    @cached_property
    def _head_input(self) -> Any:
        """Holds, for each thread, what the last layer was just given."""
        seen = local()
        head = [module for module in self.network.modules() if isinstance(module, torch.nn.Linear)][-1]
        head.register_forward_pre_hook(lambda _, inputs: setattr(seen, "rows", inputs[0]))
        return seen

    def _read(self, pairs: list[Pair]) -> list[Impression]:
        if not self.tokenizer.is_fast:
            raise InputError(
                f"The tokenizer in {self.folder} cannot say where its tokens stand in a text. "
                "Name a model with a tokenizer.json as models.reader in params.yaml."
            )
        encoded, order, seen = self.encoded(pairs), self._order, self._head_input
        run = (
            partial(_packed_pass, self._packed)
            if is_supported(self.network)
            else partial(self._plain_pass, self._narrowed)
        )
        depth, worded = int(_DEPTH * self.network.config.num_hidden_layers), {}
        statements = [self.plain(statement) for _, statement in pairs]

        def outputs(rows: list[int]) -> torch.Tensor:
            logits, states = run(encoded, rows, depth)
            for row, of_tokens in zip(rows, states, strict=True):
                worded[row] = _by_word(statements[row], encoded.encodings[row], of_tokens.float().cpu().numpy())
            return torch.cat([logits.float().softmax(-1)[:, order], seen.rows.float()], dim=1)

        return [
            Impression(float(row[0]), float(row[1]), float(row[2]), row[3:].astype(np.float16), *worded[at])
            for at, row in enumerate(in_groups(outputs, encoded["input_ids"], self.runtime).numpy())
        ]

    def _plain_pass(self, network: Any, encoded: Any, rows: list[int], depth: int) -> _Passed:
        inputs = self.padded(encoded, rows)
        found = network(**inputs, output_hidden_states=True)
        layers = found.encoder_hidden_states if network.config.is_encoder_decoder else found.hidden_states
        return found.logits, [
            each[mask.bool()] for each, mask in zip(layers[depth], inputs["attention_mask"], strict=True)
        ]


def _packed_pass(packed: Bert, encoded: Any, rows: list[int], depth: int) -> _Passed:
    (tokens, kinds), kept = picked(encoded, rows), []
    logits = packed.logits(tokens, kinds, lambda at, states: kept.append(states.clone()) if at == depth else None)
    lengths = list(map(len, tokens))
    return logits, kept[0][: sum(lengths)].split(lengths)


def _by_word(statement: str, encoding: Any, states: NDArray[np.float32]) -> tuple[list[str], NDArray[np.float16]]:
    """The mean over each word's tokens. A statement that is too long to be read whole has lost some words."""
    sides = zip(encoding.sequence_ids, encoding.offsets, strict=True)
    spans = [(at, *span) for at, (side, span) in enumerate(sides) if side == 1]
    found = [
        (word[0], states[tokens].mean(axis=0))
        for word in WORD_OR_NUMBER.finditer(statement)
        if (tokens := [at for at, start, end in spans if start < word.end() and end > word.start()])
    ]
    return [word for word, _ in found], np.array([state for _, state in found], np.float16).reshape(-1, states.shape[1])
