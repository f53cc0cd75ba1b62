"""Write a commented params.yaml, and check, complete and upgrade one that a user has edited."""

import io
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML, CommentedMap

from claimline.config.defaults import follow_defaults, record_defaults, recorded_defaults
from claimline.config.migrations import MIGRATIONS
from claimline.config.params import Params, profile_values
from claimline.config.profiles import PROFILES
from claimline.errors import InputError
from claimline.system.atomic_files import write_if_changed
from claimline.system.migrations import replace_upgraded
from claimline.text.yaml import read_yaml, validated

_COMMENT = re.compile(r"#.*")


def render_params(params: Params) -> str:
    return _dump(_commented(params, indent=0))


def load_params(path: Path) -> Params:
    """As the next run will take them. The file is left as it is."""
    return _Reading(path).params


def update_params(path: Path) -> Params:
    """Migrate the file, write in what is left out, and let each value that the user never chose follow its default."""
    reading = _Reading(path)
    if reading.changed:
        # Before the file loses the format from which they are known.
        record_defaults(path.parent, reading.recorded)
        (replace_upgraded if reading.upgraded else write_if_changed)(path, reading.text())
    record_defaults(path.parent, reading.record)
    for notice in reading.notices:
        print(f"{path.name}: {notice}", file=sys.stderr)
    return reading.params


def keep_as_chosen(path: Path) -> None:
    """From now on, each value in the file that differs from today's default counts as the user's choice."""
    record_defaults(path.parent, profile_values(read_yaml(path)["profile"]))


class _Reading:
    def __init__(self, path: Path) -> None:
        self._values = values = read_yaml(path)
        self._found = _dump(values)
        if isinstance(values.get("format"), int):
            MIGRATIONS.steps_from(values["format"], path, InputError)
        if str(values.get("profile")) not in PROFILES:
            found = values.get("profile", "missing")
            raise InputError(f"{path}: profile is {found}, expected one of {', '.join(PROFILES)}. Correct it.")
        self.recorded = recorded_defaults(path.parent, values)
        migrated = MIGRATIONS.upgrade(values, path)
        self.record, self.notices = follow_defaults(values, self.recorded)
        self.params = validated(Params, values, path)
        self.changed, self.upgraded = _dump(values) != self._found, migrated or bool(self.notices)

    def text(self) -> str:
        """Written anew, so that a new parameter gets its place and its comment, unless the user has added comments."""
        anew = render_params(self.params)
        return anew if set(_COMMENT.findall(self._found)) <= set(_COMMENT.findall(anew)) else _dump(self._values)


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
