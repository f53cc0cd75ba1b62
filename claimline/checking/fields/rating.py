from collections.abc import Sequence

from claimline.checking.pipeline import Batch
from claimline.checking.results import Argued
from claimline.methods.explaining.arguments import case_to_argue, composed
from claimline.methods.rating.argument import Argument
from claimline.methods.rating.checkers.briefs import Brief


def arguments(batch: Batch) -> list[list[Argued]]:
    """On the lines that the verdict rests on. The checker by itself gives those that it rates by."""
    if not batch.gives_verdicts:
        return list(map(_written, batch.checkers_arguments))
    if batch.models.writer:
        return list(map(_written, batch.models.written_arguments(list(map(case_to_argue, batch.accounts)))))
    return [
        [
            Argued(text=each.text, source=document.source, aligned=each.holds_to(document))
            for each in composed(account)
            for document in [question.documents[each.document]]
        ]
        for question, account in batch.answered
    ]


def rating(batch: Batch) -> list[str | None]:
    """Within the verdict. The checker by itself gives its own."""
    return [finding.rating for finding in batch.findings] if batch.gives_verdicts else checker_rating(batch)


def checker_rating(batch: Batch) -> list[str | None]:
    """Without the verdict, so that a change in that neither hides nor fakes one in the checker."""
    cases = batch.retrieved
    briefs = [Brief.of(case.claim, each) for case, each in zip(cases, batch.checkers_arguments, strict=True)]
    rated = batch.models.checker.rate(briefs)
    return [each.rating if case.bears else None for case, each in zip(cases, rated, strict=True)]


def _written(arguments: Sequence[Argument]) -> list[Argued]:
    return [Argued(text=each.shown, source=each.nearest.source, aligned=each.last.aligned) for each in arguments]
