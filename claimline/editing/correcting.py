"""From a half-true or false claim to its smallest correction: mask, fill, filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimline.detection.detector import Detector
from claimline.editing.counters import Counter, counters_of
from claimline.editing.filtering import closest, is_grounded
from claimline.editing.masking import rank_segments
from claimline.editing.roles import tag_roles
from claimline.editing.settings import EditSettings
from claimline.inference.encoder import Encoder
from claimline.inference.infiller import Gap, Infiller
from claimline.inference.nli import Nli
from claimline.records import Case, Stance

CORRECTED_VERDICTS = ("half-true", "false")

_SURE = 0.8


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
        found = zip(rows, counters_of([cases[row] for row in rows], self.nli), strict=True)
        counters = {row: counter for row, counter in found if counter}
        candidates = self._candidates(list(counters.values()))
        supported = self._supported(list(counters.values()), candidates)
        chosen = {row: closest(own, cases[row].claim) for row, own in zip(counters, supported, strict=True)}
        return [chosen.get(row) for row in range(len(cases))]

    def _candidates(self, counters: list[Counter]) -> list[list[str]]:
        claims, texts = [each.case.claim for each in counters], [each.text for each in counters]
        gaps = []
        for row, spans in enumerate(rank_segments(claims, texts, self.nli, self.encoder)):
            header = " ".join(tag_roles(sentence.text) for sentence in counters[row].sentences)
            for start, end in spans[: self.settings.masks]:
                gaps.append((row, Gap(header, claims[row][:start], claims[row][end:])))
        fillings = self.editor.fill([gap for _, gap in gaps], beams=self.settings.beams, label="filling")
        candidates: list[list[str]] = [[] for _ in counters]
        for (row, gap), own in zip(gaps, fillings, strict=True):
            edits = (gap.before + filling + gap.after for filling in own)
            candidates[row] += [edit for edit in edits if is_grounded(edit, claims[row], texts[row])]
        return candidates

    def _supported(self, counters: list[Counter], candidates: list[list[str]]) -> list[list[str]]:
        """Those that the counter entails, and that undo its refutation or that the detector judges true.

        The detector is no judge of every edit: a fact-checker's tone keeps it from calling even a right one true.
        """
        edits = [(row, text) for row, own in enumerate(candidates) for text in own]
        inferences = self.nli.infer([(counters[row].text, text) for row, text in edits], "filtering")
        entailed = [
            edit
            for edit, inference in zip(edits, inferences, strict=True)
            if inference.stance is Stance.SUPPORTS and inference.confidence >= _SURE
        ]
        detections = self.detector.detect([replace(counters[row].case, claim=text) for row, text in entailed])
        supported: list[list[str]] = [[] for _ in counters]
        for (row, text), detection in zip(entailed, detections, strict=True):
            if counters[row].refutes or detection.likeliest == "true":
                supported[row].append(text)
        return supported
