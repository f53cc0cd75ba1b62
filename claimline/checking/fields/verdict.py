from claimline.checking.pipeline import Batch
from claimline.checking.results import Evidence, Side
from claimline.methods.detection.shortening import judge_sentences


def verdict(batch: Batch) -> list[str]:
    return [detection.verdict for detection in batch.detections]


def probabilities(batch: Batch) -> list[dict[str, float]]:
    return [{name: round(value, 4) for name, value in each.probabilities.items()} for each in batch.detections]


def needs_review(batch: Batch) -> list[bool]:
    return [detection.needs_review for detection in batch.detections]


def disagreement(batch: Batch) -> list[list[Side]]:
    return [[Side(source=source, verdict=side) for source, side in each.disagreement] for each in batch.detections]


def evidence(batch: Batch) -> list[list[Evidence]]:
    return [
        [Evidence(text=each.sentence.text, source=each.sentence.source, stance=each.stance.value) for each in judged]
        for judged in judge_sentences(batch.bearing(batch.shortened), batch.models.nli)
    ]
