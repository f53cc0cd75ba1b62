"""Which of several lines shows or refutes a claim. The one with most of its words often does not, so each is read."""

from collections.abc import Sequence

from claimline.inference.models.reader import Reader
from claimline.methods.explaining.exchanges import answer_to, with_its_question
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.passages import Passage, rank

_FEWEST_LINES, _MOST_LINES = 3, 7
_NEARNESS_WEIGHT = 2


def strength(chance: float, nearness: float) -> float:
    """A passage on something else may well seem to refute a claim, so its nearness counts too."""
    return chance + _NEARNESS_WEIGHT * nearness


def strongest_lines(findings: Sequence[Finding], reader: Reader) -> list[Candidate | None]:
    """None where there is little to choose from, or the verdict is neither `true` nor `false`."""
    choices = list(map(_choices, findings))
    pairs = [
        (Passage.of(with_its_question(line, finding.dossier.evidence.lines)).text, finding.dossier.claim)
        for finding, lines in zip(findings, choices, strict=True)
        for line in lines
    ]
    impressions, found = iter(reader.read(pairs, "finding the deciding lines")), []
    for finding, lines in zip(findings, choices, strict=True):
        strengths = {
            line: strength(each.supports if finding.verdict == "true" else each.refutes, line.score)
            for line, each in zip(lines, impressions, strict=False)
        }
        found.append(max(strengths, key=strengths.__getitem__, default=None))
    return found


def _choices(finding: Finding) -> list[Candidate]:
    if finding.verdict not in ("true", "false") or finding.is_summed_up:
        return []
    evidence = finding.dossier.evidence
    lines = list(dict.fromkeys(answer_to(line, evidence.lines) for line in sorted(evidence.shown.lines, key=rank)))
    return lines[:_MOST_LINES] if len(lines) >= _FEWEST_LINES else []
