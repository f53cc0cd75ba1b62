"""MAGIC's encoder checker: a tuned encoder rates each (argument, claim), and the ratings are combined."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.inference.models.tuning import save_tuned, tune
from claimline.inference.runtime import Runtime
from claimline.labels import RATINGS
from claimline.methods.rating.checkers.briefs import Brief, Examples, Rated, Statement
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.checkers.weighing import Rows, Weigher, vote

_WEIGHER = "weigher.npy"
_NO_ARGUMENT = (Statement(""),)


@dataclass(frozen=True)
class EncoderChecker:
    classifier: PairClassifier
    weigher: Weigher | None = None

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "EncoderChecker":
        weigher = Weigher(np.load(folder / _WEIGHER)) if (folder / _WEIGHER).is_file() else None
        return cls(PairClassifier(folder, runtime), weigher)

    def rate(self, briefs: Sequence[Brief]) -> list[Rated]:
        rows = self.rows(briefs)
        return self.weigher.rate(rows) if self.weigher else list(map(vote, rows))

    def rows(self, briefs: Sequence[Brief]) -> list[Rows]:
        found = iter(self.classifier.classify([pair for brief in briefs for pair in _pairs(brief)], "rating"))
        return [
            np.array([[*map(next(found).get, RATINGS), each.aligned, each.similarity] for each in _said(brief)])
            for brief in briefs
        ]


def train_encoder(
    base: PairClassifier, training: Examples, validation: Examples, settings: CheckerSettings, folder: Path, name: str
) -> list[float]:
    torch.manual_seed(settings.seed)
    network = base.load_network(
        torch.float32,
        id2label=dict(enumerate(RATINGS)),
        label2id={rating: index for index, rating in enumerate(RATINGS)},
        ignore_mismatched_sizes=True,
    )
    base.tokenizer.model_max_length = settings.max_tokens

    def loss_of(batch: list[tuple[Pair, int, float]]) -> torch.Tensor:
        pairs, *targets = zip(*batch, strict=True)
        gold, weights = (torch.tensor(column, device=network.device) for column in targets)
        return (
            torch.nn.functional.cross_entropy(network(**base.inputs(pairs)).logits, gold, reduction="none") * weights
        ).mean()

    claims = zip(training.briefs, training.labels, training.weights(balanced=settings.balanced), strict=True)
    examples = [(pair, label, weight) for brief, label, weight in claims for pair in _pairs(brief)]
    losses = tune(base, network, examples, loss_of, settings, name=name)
    save_tuned(base, network, folder)
    if settings.combine == "learned":
        # On validation, since the network is far surer of the claims that it was tuned on.
        rows = EncoderChecker(PairClassifier(folder, base.runtime)).rows(validation.briefs)
        np.save(folder / _WEIGHER, Weigher.fit(rows, validation.labels, validation.weights(balanced=True)).parameters)
    return losses


def _said(brief: Brief) -> Sequence[Statement]:
    return brief.statements or _NO_ARGUMENT


def _pairs(brief: Brief) -> list[Pair]:
    return [(statement.text.replace("\n", " "), brief.claim) for statement in _said(brief)]
