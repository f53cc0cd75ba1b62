"""All that went into one verdict, as plain values, for `check --explain`."""

from typing import Any

from claimline.methods.reading import measures as measured
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.judge import Judge
from claimline.methods.reading.passages import rank

_PASSED_OVER = 5
_WEIGHTS = 8


def workings_of(finding: Finding, judge: Judge) -> dict[str, Any]:
    dossier = finding.dossier
    verdict, rival, *_ = sorted(finding.probabilities, key=lambda name: -finding.probabilities[name])
    effects = judge.effects(finding.grounds, verdict, rival) if finding.grounds else {}
    unread = [(each, "others say more of the claim") for each in dossier.unread]
    passed_over = [*((each, each.set_aside) for each in dossier.passed_over[:_PASSED_OVER]), *unread]
    return {
        "claim": dossier.claim,
        "found": [_line(each) | {"hearsay": each.hearsay} for each in sorted(dossier.evidence.lines, key=rank)],
        "passed_over": [_line(each) | {"why": why} for each, why in passed_over],
        "readings": [
            {"of": each.scope.value, "statement": each.statement, "passage": each.passage.text}
            | {name: round(getattr(each.impression, name), 3) for name in ("supports", "neutral", "refutes")}
            for each in dossier.readings
        ],
        "detector": {name: round(chance, 3) for name, chance in finding.detection.probabilities.items()},
        "rival": rival,
        "weights": {
            name: round(effects[name], 2) for name in sorted(effects, key=lambda n: -abs(effects[n]))[:_WEIGHTS]
        },
        "rules": _rules(finding),
    }


def _line(line: Candidate) -> dict[str, Any]:
    return {"text": line.sentence.text, "source": line.sentence.source, "score": round(line.score, 2)}


def _rules(finding: Finding) -> list[str]:
    if finding.grounds is None:
        return ["Nothing bears on the claim, so it is unverified."]
    measures = finding.grounds.measures
    rules = {
        "All the evidence is hearsay, so the claim is unverified.": measured.has_only_hearsay(measures),
        "A unit, a sign or a multiple is wrong, so the claim is not true.": measured.cannot_be_true(measures),
        "The documents lack the claim's subject or year, so it is neither half-true nor false.": (
            measured.is_about_something_else(measures)
        ),
        "The reader finds the claim refuted, and no passage for it.": measured.lacks_support(measures),
        "The document supports no part of the claim, so it is not half-true.": finding.grounds.instead_of_half_true,
        "The evidence is a fact-checker's summing-up, so the detector decides.": finding.is_summed_up,
    }
    return [rule for rule, holds in rules.items() if holds]
