from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from claimline.inference.runtime import Runtime
from claimline.labels import UNVERIFIED
from claimline.methods.detection.settings import DetectorSettings, ShorteningSettings
from claimline.methods.detection.shortening import each_document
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


@dataclass(frozen=True)
class Rated:
    cases: Sequence[Case]
    ratings: Sequence[str]
    """Of the six."""


class Taught(NamedTuple):
    claim: str
    evidence: str
    verdict: str


@dataclass(frozen=True)
class TrainingSet:
    """What a detector of any kind is given to learn from. A mismatched case holds another claim's evidence."""

    claims: Rated
    subsample: Rated
    """As many of them as train_detector.claims allows, for a model that is slow to tune."""
    mismatched: Sequence[Case]
    validation: Rated
    mismatched_validation: Sequence[Case]
    lessons: Sequence[Taught] = ()


class Detector(ABC):
    """Reads a claim and its shortened source text: never an argument, the speaker or the credit history."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self.folder, self.runtime = folder, runtime

    @abstractmethod
    def train(self, data: TrainingSet, base: Path, settings: DetectorSettings) -> list[float]:
        """Fill the folder, starting from the pretrained model in `base`. Returns the loss of each step."""

    @abstractmethod
    def detect(self, cases: Sequence[Case]) -> list[Detection]:
        """From all of a case's documents together."""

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
