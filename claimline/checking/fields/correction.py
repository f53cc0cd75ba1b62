from claimline.checking.pipeline import Batch


def correction(batch: Batch) -> list[str | None]:
    assert batch.models.corrector is not None
    return batch.models.corrector.correct(batch.shortened, [detection.verdict for detection in batch.detections])
