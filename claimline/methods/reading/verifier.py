"""From claims and documents to findings. The stages and `check` both come this way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimline.inference.llm.interface import Llm
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.models.reader import Reader
from claimline.labels import ALL_VERDICTS, UNVERIFIED, VERDICTS
from claimline.methods.detection.detector import Detection, Detector
from claimline.methods.detection.settings import ShorteningSettings
from claimline.methods.detection.shortening import shorten
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.judge import RULED, Array, Grounds, Judge, summing_up, within_rules
from claimline.methods.reading.marker import Marker
from claimline.methods.reading.measures import measures_of, state_of
from claimline.methods.reading.readings import Dossier, Plan, Question, plan, read
from claimline.methods.reading.second_reader import reconsidered, second_readings
from claimline.methods.reading.settings import PassageSettings
from claimline.records import Case


@dataclass(frozen=True)
class Verifier:
    reader: Reader
    encoder: Encoder
    nli: Nli
    detector: Detector
    marker: Marker
    judge: Judge
    second_reader: Llm | None
    passages: PassageSettings
    shortening: ShorteningSettings

    def verify(self, questions: Sequence[Question], label: str | None = None) -> list[Finding]:
        return self.carry_out(list(map(self.plan, questions)), label)

    def plan(self, question: Question) -> Plan:
        return plan(question, self.reader, self.encoder, self.passages)

    def read(self, plans: Sequence[Plan], label: str | None = None) -> list[Dossier]:
        return list(map(self.marker.marked, read(plans, self.reader, label)))

    def carry_out(self, plans: Sequence[Plan], label: str | None = None) -> list[Finding]:
        dossiers = self.read(plans, label)
        cases = shorten([each.case for each in dossiers], self.nli, self.shortening)
        found = iter(self.detector.detect([case for case in cases if case.sentences]))
        nothing = Detection(dict.fromkeys(VERDICTS, 1 / len(VERDICTS)), bears=False)
        findings = [
            _unread(dossier, case, next(found) if case.sentences else nothing)
            for dossier, case in zip(dossiers, cases, strict=True)
        ]
        grounds = {
            row: Grounds(measures_of(each.dossier), state_of(each.dossier), each.detection, each.dossier.evidence.text)
            for row, each in enumerate(findings)
            if each.dossier.readings
        }
        weighed = dict(zip(grounds, self.judge.weigh(list(grounds.values())), strict=True))
        if self.second_reader and (
            unsure := [row for row in grounds if not self.judge.is_sure(weighed[row], grounds[row])]
        ):
            pairs = [(dossiers[row].evidence.text, dossiers[row].claim) for row in unsure]
            again = second_readings(self.second_reader, pairs, label and "reading again")
            first = np.array([weighed[row] for row in unsure])
            weighed.update(
                zip(
                    unsure,
                    within_rules(reconsidered(first, again, self.judge.trust), [grounds[row] for row in unsure]),
                    strict=True,
                )
            )
        return [
            self._judged(each, weighed[row], grounds[row]) if row in grounds else each
            for row, each in enumerate(findings)
        ]

    def _judged(self, finding: Finding, chances: Array, grounds: Grounds) -> Finding:
        return replace(
            finding,
            probabilities=dict(zip(ALL_VERDICTS, chances.tolist(), strict=True)),
            rating=self.judge.rating(chances),
            sure=self.judge.is_sure(chances, grounds),
            grounds=grounds,
            is_summed_up=bool(summing_up([grounds], self.judge.weights["tone"])[0] >= 0.5),
        )


def _unread(dossier: Dossier, case: Case, detection: Detection) -> Finding:
    chances = {verdict: (1 - RULED) * chance for verdict, chance in detection.probabilities.items()}
    return Finding(dossier, case, detection, chances | {UNVERIFIED: RULED}, rating=None, sure=False)
