"""A claim's one answer, and the readings behind it."""

from dataclasses import dataclass

from claimline.labels import UNVERIFIED
from claimline.methods.detection.detector import Detection
from claimline.methods.reading.judge import Grounds
from claimline.methods.reading.readings import Dossier, Scope
from claimline.records import Case, Stance

READ_AS = {Stance.SUPPORTS: "true", Stance.REFUTES: "false", Stance.NEUTRAL: UNVERIFIED}

_DECISIVE = 0.9


@dataclass(frozen=True)
class Finding:
    dossier: Dossier
    case: Case
    """What the detector read."""
    detection: Detection
    probabilities: dict[str, float]
    rating: str | None
    sure: bool
    grounds: Grounds | None = None
    """None if nothing was read."""
    is_summed_up: bool = False
    """Whether the evidence is a fact-checker's summing-up, on which the detector decides."""

    @property
    def verdict(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def needs_review(self) -> bool:
        return self.verdict == UNVERIFIED or not self.sure or bool(self.disagreement)

    @property
    def disagreement(self) -> list[tuple[str, str]]:
        """The source and verdict of each document that is decisive alone, if some say `true` and some `false`."""
        sides = {
            (line.place[0], line.sentence.source): READ_AS[each.impression.stance]
            for each in reversed(self.dossier.of(Scope.PASSAGE))
            if max(each.impression.supports, each.impression.refutes) >= _DECISIVE
            for line in each.passage.lines[:1]
        }
        divided = len(set(sides.values())) > 1
        return [(source, side) for (_, source), side in sorted(sides.items())] if divided else []
