from collections.abc import Iterable

import pandas as pd
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema
from mlflow.types.schema import AnyType, Array, Map, Object, Property

from claimline.registry.example import EXAMPLE

_CITED = [Property("text", "string"), Property("source", "string")]
_TYPES = {
    "probabilities": Map("double"),
    "needs_review": "boolean",
    "evidence": Array(Object([*_CITED, Property("stance", "string")])),
    "disagreement": Array(Object([Property("source", "string"), Property("verdict", "string")])),
    "arguments": Array(Object([*_CITED, Property("aligned", "boolean")])),
}


def input_example() -> pd.DataFrame:
    return pd.DataFrame([EXAMPLE])


def signature(fields: Iterable[str]) -> ModelSignature:
    """Inputs are of any type, so that evidence may be a text or a list, and a bad row gets its own error."""
    inputs = [ColSpec(AnyType(), "claim"), *(ColSpec(AnyType(), name, required=False) for name in ("evidence", "id"))]
    outputs = [
        ColSpec(_TYPES.get(name, "string"), name, required=name in ("id", "model"))
        for name in ("id", "claim", *fields, "model", "error")
    ]
    return ModelSignature(Schema(inputs), Schema(outputs))
