"""The fields of a result. The API's schema, the MLflow signatures and the tables' columns all follow from `Result`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, cast, get_origin, get_type_hints

if TYPE_CHECKING:
    from claimline.text.requests import Request

Texts = Sequence[tuple[str, str]]
"""A claim's documents, each as its source and its text."""
Answering = Callable[[Sequence[str], Sequence[Texts], Sequence[str], Sequence[str | None]], list[dict[str, Any]]]
"""Takes claims, their documents, the names of fields and the claims' dates. Gives those fields of each claim."""


@dataclass(frozen=True)
class Computed:
    """A field that the function of its name computes, in checking/fields/MODULE.py."""

    module: str
    components: tuple[str, ...] = ()
    """The registered models that return it too, besides `claimline`."""
    on_error: object = None
    """Its value for a row that cannot be checked. A list is then empty."""


class Evidence(TypedDict):
    text: str
    source: str
    stance: str
    place: str


class Part(TypedDict):
    text: str
    verdict: str
    evidence: list[Evidence]


class Side(TypedDict):
    source: str
    verdict: str


class Argued(TypedDict):
    text: str
    source: str
    aligned: bool


class Earlier(TypedDict):
    id: str
    claim: str
    title: str | None
    rating: str | None
    url: str | None
    date: str | None
    same: bool


class Result(TypedDict):
    """One checked claim: the same fields at the command line, in Python and from the registered model."""

    id: str
    claim: str | None
    verdict: Annotated[str | None, Computed("verdict", ("detector", "editor"))]
    reason: Annotated[str | None, Computed("grounds", ("detector",))]
    probabilities: Annotated[dict[str, float] | None, Computed("verdict", ("detector",))]
    rating: Annotated[str | None, Computed("rating", ("checker",))]
    needs_review: Annotated[bool, Computed("verdict", ("detector",), on_error=True)]
    parts: Annotated[list[Part], Computed("grounds", ("detector",))]
    omitted: Annotated[str | None, Computed("grounds", ("detector",))]
    evidence: Annotated[list[Evidence], Computed("grounds", ("detector",))]
    disagreement: Annotated[list[Side], Computed("verdict", ("detector",))]
    arguments: Annotated[list[Argued], Computed("rating", ("checker",))]
    correction: Annotated[str | None, Computed("correction", ("editor",))]
    earlier: list[Earlier]
    skipped: list[str]
    model: str
    error: str | None


TYPES = get_type_hints(Result)
FIELDS = tuple(TYPES)
COMPUTED: dict[str, Computed] = {
    name: hint.__metadata__[0] for name, hint in Result.__annotations__.items() if get_origin(hint) is Annotated
}
_LAID_OUT = (
    "verdict", "reason", "probabilities", "rating", "needs_review", "parts", "omitted", "evidence", "disagreement",
    "arguments", "correction",
)  # fmt: skip
CHECKER_RATING = "checker_rating"
"""No field of a result, but asked for like one: the rating of the checker by itself, on which versions are compared."""
EXPLANATION = "explanation"
"""Asked for in the same way, by `check --explain`."""


def results_of(
    requests: Sequence["Request"], answer: Answering, fields: Sequence[str], model: str
) -> list[dict[str, Any]]:
    """One row a request, in order, worked out as one batch. `fields` are the computed ones that the model has."""
    sound = [request for request in requests if request.error is None]
    documents = [[(document.source, document.text) for document in request.documents] for request in sound]
    claims, dates = [str(request.claim) for request in sound], [request.date for request in sound]
    answers = iter(answer(claims, documents, fields, dates))
    return [
        {"id": request.id, "claim": request.claim}
        | (next(answers) if request.error is None else {name: _on_error(name) for name in fields})
        | {"model": model, "error": request.error}
        for request in requests
    ]


def completed(result: Mapping[str, Any]) -> Result:
    """With today's fields. One that an earlier version or a stored result lacks is null, or an empty list."""
    return cast(Result, {name: result.get(name, [] if _is_a_list(name) else None) for name in FIELDS})


def deciding_evidence(result: Result) -> list[Evidence]:
    """Without the sentences that were only read beside it. A result of 0.1.0 does not tell them apart."""
    if not (result["parts"] or result["reason"]):
        return result["evidence"]
    deciding = [each for part in result["parts"] for each in part["evidence"]]
    return [each for each in result["evidence"] if each in deciding or each["stance"] != "neutral"]


def further_fields(result: Mapping[str, Any]) -> dict[str, str]:
    """As text, by title: the computed fields that hold something, and that have no place of their own in a view."""
    values = {name: result[name] for name in COMPUTED if name not in _LAID_OUT and result[name] not in (None, [])}
    return {
        name.replace("_", " ").capitalize(): value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in values.items()
    }


def _on_error(name: str) -> object:
    return [] if _is_a_list(name) else COMPUTED[name].on_error


def _is_a_list(name: str) -> bool:
    return get_origin(TYPES[name]) is list
