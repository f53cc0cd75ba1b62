from collections.abc import Sequence

from claimline.checking.pipeline import Batch
from claimline.checking.results import Argued
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Brief
from claimline.records import Case


def arguments(batch: Batch) -> list[list[Argued]]:
    return [
        [Argued(text=each.shown, source=each.nearest.source, aligned=each.last.aligned) for each in of_claim]
        for of_claim in batch.arguments
    ]


def rating(batch: Batch) -> list[str | None]:
    return _ratings(batch, batch.argued, batch.arguments)


def checker_rating(batch: Batch) -> list[str | None]:
    """Without the detector, so that a change in that neither hides nor fakes one in the checker."""
    return _ratings(batch, batch.retrieved, batch.arguments_on(batch.retrieved))


def _ratings(batch: Batch, cases: Sequence[Case], argued: Sequence[Sequence[Argument]]) -> list[str | None]:
    rated = batch.models.checker.rate(
        [Brief.of(case.claim, of_case) for case, of_case in zip(cases, argued, strict=True)]
    )
    return [each.rating if case.bears else None for case, each in zip(cases, rated, strict=True)]
