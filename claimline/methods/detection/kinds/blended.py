"""A tuned network and a lexical model, blended and calibrated on validation claims."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_tuning import Example, certain, tune_classifier
from claimline.labels import NLI_LABEL_OF, UNVERIFIED, VERDICT_OF, VERDICTS
from claimline.methods.detection.calibration import Calibration, blended, fit_blend, fit_relevance
from claimline.methods.detection.detector import Detection, Detector, Rated, TrainingSet
from claimline.methods.detection.inputs import pair_of, plain_pair
from claimline.methods.detection.lexical import Lexical
from claimline.methods.detection.settings import DetectorSettings
from claimline.methods.detection.signals import signals_of
from claimline.records import Case

_LABELS = NLI_LABEL_OF | {UNVERIFIED: "neutral"}
# The six ratings are a scale, so one that borders on another verdict shares its target with it.
_TARGETS = {
    "true": (0.94, 0.05, 0.01),
    "mostly-true": (0.8, 0.19, 0.01),
    "half-true": (0.15, 0.8, 0.05),
    "mostly-false": (0.03, 0.75, 0.22),
    "false": (0.02, 0.13, 0.85),
    "pants-on-fire": (0.01, 0.04, 0.95),
}


class BlendedDetector(Detector):
    def train(self, data: TrainingSet, base: Path, settings: DetectorSettings) -> list[float]:
        losses = _tune_network(PairClassifier(base, self.runtime), data, settings, self.folder)
        _fit_lexical(data.claims, self.folder)
        _calibrate(self._network, data.validation, data.mismatched_validation, settings)
        return losses

    def detect(self, cases: Sequence[Case]) -> list[Detection]:
        if not cases:
            return []
        signals, fitted = signals_of(cases, self._network, self._lexical), self._calibration
        relevant = signals.relevance @ fitted.relevance >= fitted.bears_from
        return [
            Detection(dict(zip(VERDICTS, row, strict=True)), case.bears and bool(bears))
            for case, row, bears in zip(cases, np.exp(blended(signals, fitted.blend)).tolist(), relevant, strict=True)
        ]

    @cached_property
    def _network(self) -> PairClassifier:
        return PairClassifier(self.folder, self.runtime)

    @cached_property
    def _lexical(self) -> Lexical:
        return Lexical.load(self.folder)

    @cached_property
    def _calibration(self) -> Calibration:
        return Calibration.load(self.folder)


DETECTOR = BlendedDetector


def _tune_network(base: PairClassifier, data: TrainingSet, settings: DetectorSettings, folder: Path) -> list[float]:
    examples: list[Example] = [
        (pair_of(case), (*_TARGETS[rating], 0.0))
        for case, rating in zip(data.subsample.cases, data.subsample.ratings, strict=True)
    ]
    examples += [(pair_of(case), certain(UNVERIFIED, list(_LABELS))) for case in data.mismatched]
    for taught in data.lessons:
        examples.append((plain_pair(taught.evidence, taught.claim), certain(taught.verdict, list(_LABELS))))
    return tune_classifier(base, examples, _LABELS, settings, folder, "detector", pull_back=settings.pull_back)


def _fit_lexical(claims: Rated, folder: Path) -> None:
    Lexical.fit(list(map(pair_of, claims.cases)), [_TARGETS[rating] for rating in claims.ratings]).save(folder)


def _calibrate(network: PairClassifier, claims: Rated, mismatched: Sequence[Case], settings: DetectorSettings) -> None:
    """On validation claims. Evidence that the retriever turns away never reaches the test of relevance."""
    lexical, passed = Lexical.load(network.folder), [case for case in mismatched if case.bears]
    signals = signals_of(claims.cases, network, lexical)
    gold = [VERDICTS.index(VERDICT_OF[rating]) for rating in claims.ratings]
    blend = fit_blend(signals, gold)

    retrieved = np.array([case.bears for case in claims.cases])
    others = signals_of(passed, network, lexical).relevance if passed else signals.relevance[:0]
    spare = int(settings.unverified_share * len(gold)) - int((~retrieved).sum())
    relevance, bears_from = fit_relevance(signals.relevance[retrieved], others, spare)
    Calibration(blend=blend, relevance=relevance, bears_from=bears_from).save(network.folder)
