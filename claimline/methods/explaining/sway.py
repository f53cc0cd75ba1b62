"""The line on which the detector's answer hangs. It is asked again without each line in turn."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import log

from claimline.methods.detection.detector import Detection, Detector
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.measures import CONTRAST
from claimline.methods.reading.passages import rank
from claimline.methods.reading.words import share_in, stems

ABOUT_THE_CHECK = re.compile(
    r"\b(?:we|our|(?-i:us)|you|statements?|claims?|rating|ruling|politifact|point|context|true|false|accurate|ad|"
    r"I|comments?|omits|ignores?|overs[th]\w+|exaggerat\w+|mislead\w+)\b",
    re.IGNORECASE,
)

_MOST_TRIED = 6
_FEWEST_WORDS = 5
_CONTRAST_WEIGHT, _ECHO_WEIGHT, _NEARNESS_WEIGHT = 0.4, 1.0, 1.0


def swaying_lines(findings: Sequence[Finding], detector: Detector) -> list[Candidate | None]:
    tried = list(map(_tried, findings))
    without = [
        replace(case, sentences=[each for each in case.sentences if (each.document, each.position) != line.place])
        for finding, lines in zip(findings, tried, strict=True)
        for case in [finding.case] * (len(lines) > 1)
        for line in lines
    ]
    detections = iter(detector.detect(without))
    found: list[Candidate | None] = []
    for finding, lines in zip(findings, tried, strict=True):
        sways = [_sway(finding, line, next(detections)) for line in lines] if len(lines) > 1 else [0.0]
        found.append(lines[sways.index(max(sways))] if lines else None)
    return found


def _tried(finding: Finding) -> list[Candidate]:
    read = {(each.document, each.position) for each in finding.case.sentences}
    shown = sorted(finding.dossier.evidence.shown.lines, key=rank)
    stating = [each for each in shown if each.place in read and not each.read.endswith("?")]
    whole = [each for each in stating if each.words >= _FEWEST_WORDS]
    # A fact-checker's conclusion sways the detector most, but a reason needs the fact behind it.
    facts = [each for each in whole if not finding.is_summed_up or not ABOUT_THE_CHECK.search(each.read)]
    return (facts or whole or stating or shown[:1])[:_MOST_TRIED]


def _sway(finding: Finding, line: Candidate, without: Detection) -> float:
    """Without the catch, a half-truth looks true. A line that only echoes the claim is no catch."""
    if finding.verdict != "half-true":
        return _NEARNESS_WEIGHT * line.score - log(without.probabilities[finding.verdict] + 1e-4)
    echo = share_in(stems(finding.dossier.claim), line.read)
    cues = _CONTRAST_WEIGHT * bool(CONTRAST.search(line.read)) - _ECHO_WEIGHT * echo
    return log(without.probabilities["true"] + 1e-4) + cues
