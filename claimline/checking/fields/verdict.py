from claimline.checking.pipeline import Batch
from claimline.checking.results import Side


def verdict(batch: Batch) -> list[str]:
    return [finding.verdict for finding in batch.findings]


def probabilities(batch: Batch) -> list[dict[str, float]]:
    return [{name: round(value, 4) for name, value in each.probabilities.items()} for each in batch.findings]


def needs_review(batch: Batch) -> list[bool]:
    return [finding.needs_review for finding in batch.findings]


def disagreement(batch: Batch) -> list[list[Side]]:
    return [[Side(source=source, verdict=side) for source, side in each.disagreement] for each in batch.findings]
