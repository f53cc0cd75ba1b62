"""Read a YAML file of parameters, and say in a line what is wrong with it."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from claimline.errors import InputError
from claimline.text.files import read_text

Shape = TypeVar("Shape", bound=BaseModel)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = YAML().load(read_text(path))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise InputError(
            f"{path}, line {mark.line + 1 if mark else 1}: not valid YAML ({cause}). Correct it."
        ) from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `name: value` lines. Replace it with one from `claimline init`.")
    return content


def validated(shape: type[Shape], values: object, path: Path, section: str = "") -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {_describe(shape, each, section)}" for each in error.errors())) from None


def _describe(shape: type[BaseModel], error: Any, section: str) -> str:
    name = ".".join(str(part) for part in (section, *error["loc"]) if part != "")
    if error["type"] == "extra_forbidden":
        owner: Any = shape
        for part in error["loc"][:-1]:
            owner = get_args(owner)[1] if get_args(owner) else owner.model_fields[part].annotation
        close = get_close_matches(str(error["loc"][-1]).lower(), owner.model_fields, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"Remove it, or use one of {', '.join(owner.model_fields)}."
        return f"{name} is not a parameter. {remedy}"
    if not error["loc"] and error["type"] == "value_error":
        return f"{error['ctx']['error']}."
    if error["type"] == "value_error":
        # Without the value, which may be refused for holding a secret.
        return f"{name}: {error['ctx']['error']}."
    expected = "it should hold `name: value` lines" if error["type"] == "model_type" else error["msg"]
    return f"{name} is {str(error['input'])[:60]}, but {expected[0].lower()}{expected[1:]}. Correct it."
