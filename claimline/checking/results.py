from typing import TypedDict


class Evidence(TypedDict):
    text: str
    source: str
    stance: str


class Side(TypedDict):
    source: str
    verdict: str


class Argued(TypedDict):
    text: str
    source: str
    aligned: bool


class Result(TypedDict):
    """One checked claim: the same fields at the command line, in Python and from the registered model."""

    id: str
    claim: str | None
    verdict: str | None
    probabilities: dict[str, float] | None
    rating: str | None
    needs_review: bool
    evidence: list[Evidence]
    disagreement: list[Side]
    arguments: list[Argued]
    correction: str | None
    model: str
    error: str | None


FIELDS = tuple(Result.__annotations__)
