"""Train and load a checker of any kind."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from claimline.inference.llm.chooser import Chooser
from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.wording import WordingEncoder
from claimline.inference.runtime import Runtime
from claimline.methods.rating.checkers.briefs import Checker, Examples
from claimline.methods.rating.checkers.encoder import EncoderChecker, train_encoder
from claimline.methods.rating.checkers.pooled import PooledChecker, train_pooled
from claimline.methods.rating.checkers.prompted import PromptedChecker, train_seq2seq
from claimline.methods.rating.checkers.settings import CheckerSettings


def keeps_base(settings: CheckerSettings) -> bool:
    """Whether the trained checker still needs the model that it started from."""
    return bool({"pooled": settings.wording_layers, "seq2seq": settings.lora_rank}.get(settings.kind))


@dataclass(frozen=True)
class CheckerKind:
    """`base` gives the folder of the pretrained model, and is called only if one is needed."""

    settings: CheckerSettings
    encoder: Encoder
    base: Callable[[], Path]

    def train(self, training: Examples, validation: Examples, folder: Path, name: str) -> list[float]:
        """Returns the loss of each step. `name` keeps this training's checkpoint apart from others'."""
        folder.mkdir(parents=True, exist_ok=True)
        if self.settings.kind == "encoder":
            base = PairClassifier(self.base(), self._runtime)
            return train_encoder(base, training, validation, self.settings, folder, name)
        if self.settings.kind == "seq2seq":
            return train_seq2seq(Chooser(self.base(), self._runtime), training, self.settings, folder, name)
        train_pooled(training, validation, self.encoder, self._wording, self.settings.penalties, folder)
        return []

    def load(self, folder: Path) -> Checker:
        if self.settings.kind == "encoder":
            return EncoderChecker.load(folder, self._runtime)
        if self.settings.kind == "pooled":
            return PooledChecker.load(folder, self.encoder, self._wording)
        if self.settings.lora_rank:
            return PromptedChecker(Chooser(self.base(), self._runtime, adapter=folder))
        return PromptedChecker(Chooser(folder, self._runtime))

    @property
    def _runtime(self) -> Runtime:
        return self.encoder.runtime

    @cached_property
    def _wording(self) -> Encoder | None:
        layers = self.settings.wording_layers
        return WordingEncoder(self.base(), self._runtime, layers) if layers else None
