"""Write a commented params.yaml, and complete and check one that a user has edited."""

import io
import textwrap
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML, CommentedMap

from claimline.config.params import FORMAT, Params, profile_values
from claimline.config.profiles import PROFILES
from claimline.errors import InputError
from claimline.system.atomic_files import write_if_changed
from claimline.system.migrations import refuse_later_format
from claimline.text.yaml import read_yaml, validated


def render_params(params: Params) -> str:
    return _dump(_commented(params, indent=0))


def load_params(path: Path) -> Params:
    """DVC needs every parameter to stand in the file, so any that is left out is written in, from the profile."""
    given = read_yaml(path)
    if isinstance(given.get("format"), int):
        refuse_later_format(path, given["format"], FORMAT, InputError)
    if str(given.get("profile")) not in PROFILES:
        found = given.get("profile", "missing")
        raise InputError(f"{path}: profile is {found}, expected one of {', '.join(PROFILES)}. Correct it.")
    before = _dump(given)
    for name, default in profile_values(given["profile"]).items():
        if given.get(name) is None:
            given[name] = default
        elif isinstance(default, dict) and isinstance(given[name], dict):
            given[name].update({key: value for key, value in default.items() if key not in given[name]})
    params = validated(Params, given, path)
    if _dump(given) != before:
        write_if_changed(path, _dump(given))
    return params


def _commented(section: BaseModel, indent: int) -> CommentedMap:
    mapping = CommentedMap()
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        nested = isinstance(value, BaseModel)
        mapping[name] = _commented(value, indent + 2) if nested else value
        comment = "\n" * nested + textwrap.fill(field.description or "", 114)
        if comment:
            mapping.yaml_set_comment_before_after_key(name, before=comment, indent=indent)
    return mapping


def _dump(values: Any) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 120
    yaml.representer.add_representer(
        type(None), lambda representer, _: representer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(values, text)
    return text.getvalue()
