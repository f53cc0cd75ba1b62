from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from claimline.inference.runtime import Runtime
from claimline.labels import UNVERIFIED
from claimline.methods.detection.settings import DetectorSettings
from claimline.records import Case


@dataclass(frozen=True)
class Detection:
    probabilities: dict[str, float]
    bears: bool

    @property
    def likeliest(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def verdict(self) -> str:
        return self.likeliest if self.bears else UNVERIFIED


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
