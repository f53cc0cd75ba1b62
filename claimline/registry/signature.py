from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pandas as pd
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema
from mlflow.types.schema import AnyType, Array, Map, Object, Property

from claimline.checking.results import TYPES
from claimline.registry.example import EXAMPLE

_SIMPLE = {str: "string", bool: "boolean", float: "double", int: "long"}


def input_example() -> pd.DataFrame:
    return pd.DataFrame([EXAMPLE])


def signature(fields: Iterable[str]) -> ModelSignature:
    """Inputs are of any type, so that evidence may be a text or a list, and a bad row gets its own error."""
    inputs = [
        ColSpec(AnyType(), "claim"),
        *(ColSpec(AnyType(), name, required=False) for name in ("evidence", "id", "date")),
    ]
    outputs = [
        ColSpec(_mlflow_type(TYPES[name]), name, required=name in ("id", "model"))
        for name in ("id", "claim", *fields, "model", "error")
    ]
    return ModelSignature(Schema(inputs), Schema(outputs))


def _mlflow_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        (kind,) = set(arguments) - {NoneType}
        return _mlflow_type(kind)
    if origin in (list, dict):
        return (Array if origin is list else Map)(_mlflow_type(arguments[-1]))
    if is_typeddict(hint):
        hints = get_type_hints(hint).items()
        return Object([Property(name, _mlflow_type(kind), NoneType not in get_args(kind)) for name, kind in hints])
    return _SIMPLE[hint]
