from claimline.checking.pipeline import Batch
from claimline.checking.results import Argued
from claimline.methods.rating.checkers.briefs import Brief


def arguments(batch: Batch) -> list[list[Argued]]:
    return [
        [Argued(text=each.shown, source=each.nearest.source, aligned=each.last.aligned) for each in of_claim]
        for of_claim in batch.arguments
    ]


def rating(batch: Batch) -> list[str | None]:
    """Within the verdict. The checker by itself gives its own."""
    return [finding.rating for finding in batch.findings] if batch.gives_verdicts else checker_rating(batch)


def checker_rating(batch: Batch) -> list[str | None]:
    """Without the verdict, so that a change in that neither hides nor fakes one in the checker."""
    cases = batch.retrieved
    argued = batch.arguments_on(cases) if batch.gives_verdicts else batch.arguments
    rated = batch.models.checker.rate([Brief.of(case.claim, each) for case, each in zip(cases, argued, strict=True)])
    return [each.rating if case.bears else None for case, each in zip(cases, rated, strict=True)]
