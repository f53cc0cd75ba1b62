from claimline.checking.pipeline import Batch


def correction(batch: Batch) -> list[str | None]:
    assert batch.models.corrector is not None
    return batch.models.corrector.correct(
        [each.case for each in batch.findings], [each.verdict for each in batch.findings]
    )
