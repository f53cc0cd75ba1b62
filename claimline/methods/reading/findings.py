"""A claim's one answer, and the readings behind it."""

from dataclasses import dataclass

from claimline.labels import UNVERIFIED
from claimline.methods.detection.detector import Detection
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.readings import Dossier, Reading, Scope
from claimline.records import Case, Stance

_DECISIVE = 0.9
_SIDES = {Stance.SUPPORTS: "true", Stance.REFUTES: "false"}


@dataclass(frozen=True)
class Finding:
    dossier: Dossier
    case: Case
    """What the detector read, and what a correction draws on."""
    detection: Detection
    probabilities: dict[str, float]
    rating: str | None
    sure: bool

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
            (line.place[0], line.sentence.source): _SIDES[each.impression.stance]
            for each in reversed(self.dossier.of(Scope.PASSAGE))
            if max(each.impression.supports, each.impression.refutes) >= _DECISIVE
            for line in each.passage.lines[:1]
        }
        divided = len(set(sides.values())) > 1
        return [(source, side) for (_, source), side in sorted(sides.items())] if divided else []

    @property
    def cited(self) -> list[tuple[Candidate, Stance]]:
        """The lines that were read, in the documents' order, each with the stance that counted."""
        if self.verdict == UNVERIFIED:
            return []
        overruled = (
            {"true": Stance.REFUTES, "false": Stance.SUPPORTS}.get(self.verdict) if not self.disagreement else None
        )
        stances: dict[Candidate, Stance] = {}
        for reading in self._narrowest_first():
            if (stance := reading.impression.stance) in _SIDES and stance is not overruled:
                alone = reading.scope is Scope.PASSAGE
                if alone or stance not in stances.values():
                    stances = (
                        dict.fromkeys(reading.passage.lines if alone else reading.passage.deciding, stance) | stances
                    )
        lines = sorted({*self.dossier.evidence.lines, *stances}, key=lambda each: each.place)
        return [(line, stances.get(line, Stance.NEUTRAL)) for line in lines]

    def _narrowest_first(self) -> list[Reading]:
        order = (Scope.PASSAGE, Scope.PART, Scope.RESTATED, Scope.SHOWN, Scope.WHOLE)
        return [each for scope in order for each in self.dossier.of(scope)]
