from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from claimline.inference.models.classifier import PairClassifier
from claimline.inference.runtime import Runtime
from claimline.labels import UNVERIFIED, VERDICTS
from claimline.methods.detection.calibration import Calibration, blended
from claimline.methods.detection.lexical import Lexical
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import each_document
from claimline.methods.detection.signals import signals_of
from claimline.records import Case


@dataclass(frozen=True)
class Detection:
    probabilities: dict[str, float]
    bears: bool
    sure: bool = True
    disagreement: list[tuple[str, str]] = field(default_factory=list)
    """The source and the verdict of each document that is sure by itself, if some say `true` and some `false`."""

    @property
    def likeliest(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def verdict(self) -> str:
        return self.likeliest if self.bears else UNVERIFIED

    @property
    def needs_review(self) -> bool:
        return not (self.bears and self.sure) or bool(self.disagreement)


class Detector:
    """Reads a claim and its shortened source text: never an argument, the speaker or the credit history."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self.folder = folder
        self._network = PairClassifier(folder, runtime)

    def detect(self, cases: Sequence[Case]) -> list[Detection]:
        """From all of a case's documents together."""
        if not cases:
            return []
        signals, fitted = signals_of(cases, self._network, self._lexical), self._calibration
        relevant = signals.relevance @ fitted.relevance >= fitted.bears_from
        return [
            Detection(dict(zip(VERDICTS, row, strict=True)), case.bears and bool(bears), max(row) >= fitted.sure_from)
            for case, row, bears in zip(cases, np.exp(blended(signals, fitted.blend)).tolist(), relevant, strict=True)
        ]

    def detect_and_compare(
        self, shortened: Sequence[Case], retrieved: Sequence[Case], settings: ShorteningSettings
    ) -> list[Detection]:
        """Also from each retrieved document alone, to find those that disagree."""
        several = {
            row: by_document
            for row, case in enumerate(retrieved)
            if len(by_document := each_document(case, settings)) > 1
        }
        # In one call, so that a lone claim's texts fill every core.
        both = self.detect([*shortened, *(each for singles in several.values() for each in singles)])
        detections, alone = both[: len(shortened)], iter(both[len(shortened) :])
        for row, by_document in several.items():
            found = [(each.sentences[0].source, next(alone)) for each in by_document]
            sure = [(source, each.verdict) for source, each in found if not each.needs_review]
            if detections[row].bears and {"true", "false"} <= {verdict for _, verdict in sure}:
                detections[row] = replace(detections[row], disagreement=sure)
        return detections

    @cached_property
    def _lexical(self) -> Lexical:
        return Lexical.load(self.folder)

    @cached_property
    def _calibration(self) -> Calibration:
        return Calibration.load(self.folder)
