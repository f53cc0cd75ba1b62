from collections.abc import Sequence
from dataclasses import dataclass

from claimline.inference.classifier import Pair, PairClassifier
from claimline.ratings import UNVERIFIED, VERDICTS
from claimline.records import Case, joined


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


def pair_of(case: Case) -> Pair:
    return joined(case.sentences), case.claim


class Detector(PairClassifier):
    """Reads a claim and its shortened source text: never an argument, the speaker or the credit history."""

    def detect(self, cases: Sequence[Case]) -> list[Detection]:
        rows = self.classify([pair_of(case) for case in cases], "detecting")
        return [
            Detection({verdict: row[verdict] for verdict in VERDICTS}, case.bears)
            for case, row in zip(cases, rows, strict=True)
        ]
