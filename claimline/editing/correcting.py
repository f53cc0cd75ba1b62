"""From a half-true or false claim to its smallest correction: mask, fill, filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimline.detection.detector import Detector
from claimline.editing.filtering import closest, is_grounded
from claimline.editing.masking import rank_segments
from claimline.editing.roles import tag_roles
from claimline.editing.settings import EditSettings
from claimline.inference.encoder import Encoder
from claimline.inference.infiller import Gap, Infiller
from claimline.inference.nli import Nli
from claimline.records import Case, Stance, in_reading_order, joined, most_similar

CORRECTED_VERDICTS = ("half-true", "false")

_COUNTER_SENTENCES = 2


@dataclass(frozen=True)
class Corrector:
    editor: Infiller
    detector: Detector
    nli: Nli
    encoder: Encoder
    settings: EditSettings

    def correct(self, cases: Sequence[Case], verdicts: Sequence[str]) -> list[str | None]:
        """None where the verdict needs no correction, or no candidate is supported."""
        rows = [row for row, verdict in enumerate(verdicts) if verdict in CORRECTED_VERDICTS]
        wrong = [cases[row] for row in rows]
        supported = self._supported(wrong, self._candidates(wrong))
        chosen = {row: closest(own, cases[row].claim) for row, own in zip(rows, supported, strict=True)}
        return [chosen.get(row) for row in range(len(cases))]

    def _candidates(self, cases: list[Case]) -> list[list[str]]:
        counters = [in_reading_order(most_similar(case.sentences, _COUNTER_SENTENCES)) for case in cases]
        spans = rank_segments([case.claim for case in cases], list(map(joined, counters)), self.nli, self.encoder)
        gaps = []
        for row, case in enumerate(cases):
            header = " ".join(tag_roles(sentence.text) for sentence in counters[row])
            for start, end in spans[row][: self.settings.masks]:
                gaps.append((row, Gap(header, case.claim[:start], case.claim[end:])))
        fillings = self.editor.fill([gap for _, gap in gaps], beams=self.settings.beams, label="filling")
        candidates: list[list[str]] = [[] for _ in cases]
        for (row, gap), own in zip(gaps, fillings, strict=True):
            edits = (gap.before + filling + gap.after for filling in own)
            candidates[row] += [edit for edit in edits if is_grounded(edit, cases[row].claim, joined(counters[row]))]
        return candidates

    def _supported(self, cases: list[Case], candidates: list[list[str]]) -> list[list[str]]:
        """Those that the detector judges true and the evidence entails. The detector alone can be swayed by tone."""
        edits = [(row, replace(cases[row], claim=text)) for row, own in enumerate(candidates) for text in own]
        detections = self.detector.detect([case for _, case in edits])
        edits = [edit for edit, detection in zip(edits, detections, strict=True) if detection.likeliest == "true"]
        inferences = self.nli.infer([(joined(case.sentences), case.claim) for _, case in edits], "filtering")
        supported: list[list[str]] = [[] for _ in cases]
        for (row, case), inference in zip(edits, inferences, strict=True):
            if inference.stance is Stance.SUPPORTS:
                supported[row].append(case.claim)
        return supported
