"""Which lines decided a verdict, for the claim and for each of its parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from claimline.inference.models.reader import Reader
from claimline.labels import UNVERIFIED
from claimline.methods.detection.detector import Detector
from claimline.methods.explaining.exchanges import answer_to
from claimline.methods.explaining.gaps import Conflict, conflict_in, unmentioned
from claimline.methods.explaining.singling import strength, strongest_lines
from claimline.methods.explaining.sway import swaying_lines
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.findings import READ_AS, Finding
from claimline.methods.reading.measures import support_of
from claimline.methods.reading.passages import Passage, rank
from claimline.methods.reading.readings import Reading, Scope
from claimline.methods.reading.words import stems, weight
from claimline.records import Stance

_STANCE_OF = {verdict: stance for stance, verdict in READ_AS.items()}
_MOST_TOGETHER = 3
_WORTH_CITING = 2
"""The claim's words that a further line must add."""


class Cited(NamedTuple):
    line: Candidate
    stance: Stance


class Part(NamedTuple):
    text: str
    verdict: str
    cited: list[Cited]


@dataclass(frozen=True)
class Account:
    finding: Finding
    swaying: Candidate | None = None
    """The line on which the detector's answer hangs, where the readings alone do not give the verdict."""
    strongest: Candidate | None = None
    """The line that by itself speaks most for a `true` or `false`."""

    @cached_property
    def is_supported(self) -> bool:
        """By the reader. A half-truth often is."""
        return bool(self.finding.dossier.readings) and support_of(self.finding.dossier) >= 0.5

    @cached_property
    def is_read_so(self) -> bool:
        """Whether some reading says what the verdict says."""
        wanted = _STANCE_OF.get(self.finding.verdict)
        return any(each.impression.stance is wanted for each in self.finding.dossier.readings)

    @cached_property
    def conflict(self) -> Conflict | None:
        if self.finding.verdict not in ("half-true", "false") or (
            self.is_supported and not self.finding.dossier.sums.wrong_unit
        ):
            return None
        leading = [*self._lines_that(Stance.REFUTES), *self.finding.dossier.evidence.deciding]
        return conflict_in(self.finding.dossier, [] if self.finding.is_summed_up else leading[:1])

    @cached_property
    def is_refuted(self) -> bool:
        return not self.is_supported and bool(self._readings_that(Stance.REFUTES))

    @cached_property
    def is_mixed(self) -> bool:
        """Whether the reader finds one part shown and another not."""
        shown = {each.impression.stance is Stance.SUPPORTS for each in self.finding.dossier.of(Scope.PART)}
        return len(shown) > 1 and not self.is_supported and not self.finding.is_summed_up

    @cached_property
    def unmentioned(self) -> list[str]:
        """The claim's words that no document has, where the lack of them is what keeps it from `true`."""
        finding = self.finding
        if finding.verdict == "half-true":
            is_qualified = finding.grounds and finding.grounds.length < 0.5 and finding.detection.verdict == "half-true"
            # In long evidence the detector has no say, so it is not for a catch that a supported claim is half-true.
            has_a_catch = is_qualified or finding.is_summed_up or (self.is_supported and _detector_counts(finding))
            if has_a_catch or self.is_refuted:
                return []
        return unmentioned(finding.dossier) if finding.verdict in ("half-true", UNVERIFIED) else []

    @cached_property
    def omitted(self) -> Candidate | None:
        """The line with the fact left out. A claim that is half-true for a wrong or unshown part leaves none out."""
        is_otherwise_wrong = self.conflict or self.is_mixed or self.unmentioned or self.finding.disagreement
        if self.finding.verdict != "half-true" or is_otherwise_wrong or not self.swaying:
            return None
        return self.swaying if stems(self.swaying.read) - stems(self.finding.dossier.claim) else None

    @cached_property
    def deciding(self) -> list[Cited]:
        """The weightiest first."""
        finding, verdict = self.finding, self.finding.verdict
        if verdict == UNVERIFIED:
            return []
        found = [Cited(self.conflict.line, Stance.REFUTES)] if self.conflict else []
        if verdict in _STANCE_OF:
            stance = _STANCE_OF[verdict]
            lines = self._lines_that(stance) or ([self.swaying] if self.swaying else self._covering)
            found += [Cited(line, stance) for line in lines]
        elif self.is_mixed:
            parts = sorted(finding.dossier.of(Scope.PART), key=lambda each: -each.impression.refutes)
            found += [each for part in parts for each in _cited_by(part) if each.stance is not Stance.NEUTRAL]
        else:
            sided = [Cited(line, side) for side in (Stance.REFUTES, Stance.SUPPORTS) for line in self._lines_that(side)]
            if self.omitted:
                found.append(
                    next((each for each in sided if each.line == self.omitted), Cited(self.omitted, Stance.NEUTRAL))
                )
            found += sided or [Cited(line, Stance.NEUTRAL) for line in self._covering]
        if finding.disagreement:
            found += [each for reading in finding.dossier.of(Scope.PASSAGE) for each in _cited_by(reading)]
        return _once(found)

    @cached_property
    def cited(self) -> list[Cited]:
        """The deciding lines, and then the others that were read."""
        others = sorted(self.finding.dossier.evidence.lines, key=rank) if self.deciding else []
        return _once([*self.deciding, *(Cited(line, Stance.NEUTRAL) for line in others)])

    @cached_property
    def parts(self) -> list[Part]:
        """A part has its own reading, except where the judge, who also had the whole, overruled it."""
        verdict, readings = self.finding.verdict, self.finding.dossier.of(Scope.PART)
        if not readings:
            return [Part(self.finding.dossier.claim, verdict, self.deciding)]
        verdicts = [READ_AS[each.impression.stance] for each in readings]
        weakest = min(range(len(readings)), key=lambda at: readings[at].impression.supports)
        if verdict == "true":
            verdicts = [verdict] * len(readings)
        elif verdict == UNVERIFIED:
            verdicts = [UNVERIFIED if at == weakest or each == "false" else each for at, each in enumerate(verdicts)]
        elif verdict not in verdicts and (verdict == "false" or set(verdicts) in ({"true"}, {UNVERIFIED})):
            verdicts[weakest] = verdict
        return [
            Part(each.statement, said, self._for_part(each, said))
            for each, said in zip(readings, verdicts, strict=True)
        ]

    def _for_part(self, reading: Reading, verdict: str) -> list[Cited]:
        if verdict == UNVERIFIED:
            return []
        if verdict == READ_AS[reading.impression.stance]:
            return _cited_by(reading)
        return [each for each in self.deciding if each.line in reading.passage.lines] or self.deciding

    @cached_property
    def _covering(self) -> list[Candidate]:
        return covering(self.finding.dossier.claim, self.finding.dossier.evidence)

    def _readings_that(self, stance: Stance) -> list[Reading]:
        return [each for each in self.finding.dossier.readings if each.impression.stance is stance]

    def _lines_that(self, stance: Stance) -> list[Candidate]:
        """From the narrowest readings with this stance."""
        for scope in (Scope.PASSAGE, Scope.PART, Scope.RESTATED, Scope.SHOWN, Scope.WHOLE):
            readings = [each for each in self._readings_that(stance) if each.scope is scope]
            if scope is Scope.PASSAGE:
                readings.sort(key=lambda each: -_strength(each, stance))
            if lines := [line for each in readings for line in covering(each.statement, each.passage)]:
                leads = stance is _STANCE_OF.get(self.finding.verdict)
                return [self.strongest, *lines] if self.strongest and leads else lines
        return []


def accounts_of(findings: Sequence[Finding], detector: Detector, reader: Reader) -> list[Account]:
    read_so = {row for row, each in enumerate(findings) if Account(each).is_read_so}
    unexplained = [row for row, each in enumerate(findings) if each.verdict != UNVERIFIED and row not in read_so]
    # The detector has no say on long evidence, so there it is asked only for what a half-truth leaves out.
    asked = [row for row in unexplained if _detector_counts(findings[row]) or findings[row].verdict == "half-true"]
    swaying = dict(zip(asked, swaying_lines([findings[row] for row in asked], detector), strict=True))
    strongest = dict(zip(read_so, strongest_lines([findings[row] for row in read_so], reader), strict=True))
    return [Account(each, swaying.get(row), strongest.get(row)) for row, each in enumerate(findings)]


def covering(statement: str, passage: Passage) -> list[Candidate]:
    """The few lines of a passage that between them say the most of a statement. A question stands for its answer."""
    lines, missing = sorted(passage.shown.lines, key=rank), stems(statement)
    chosen: list[Candidate] = []
    while lines and len(chosen) < _MOST_TOGETHER:
        gains = [weight(missing & stems(each.read)) for each in lines]
        merits = [gain / max(1, weight(missing)) + each.score for gain, each in zip(gains, lines, strict=True)]
        best = merits.index(max(merits))
        if chosen and gains[best] < _WORTH_CITING:
            break
        missing -= stems(lines[best].read)
        chosen.append(answer_to(lines.pop(best), passage.lines))
    return list(dict.fromkeys(chosen))


def _detector_counts(finding: Finding) -> bool:
    return finding.is_summed_up or bool(finding.grounds and finding.grounds.length < 0.5)


def _strength(reading: Reading, stance: Stance) -> float:
    chance = reading.impression.supports if stance is Stance.SUPPORTS else reading.impression.refutes
    return strength(chance, max(line.score for line in reading.passage.lines))


def _cited_by(reading: Reading) -> list[Cited]:
    return [Cited(line, reading.impression.stance) for line in covering(reading.statement, reading.passage)]


def _once(cited: Iterable[Cited]) -> list[Cited]:
    first: dict[tuple[int, int], Cited] = {}
    for each in cited:
        first.setdefault(each.line.place, each)
    return list(first.values())
