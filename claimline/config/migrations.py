"""How params.yaml has changed between releases. A new parameter or a new default needs no step here."""

import json
from collections.abc import Callable
from typing import Any

from claimline.system.fingerprints import PACKAGE
from claimline.system.migrations import Migrations, Values

Step = Callable[[Values], None]


def renamed(old: str, new: str | None) -> Step:
    """A step for a section, such as "edit", or a parameter, such as "edit.beams". With None, it is removed."""

    def step(values: Values) -> None:
        section, _, name = old.rpartition(".")
        holder = values.get(section) if section else values
        if isinstance(holder, dict) and name in holder:
            value = holder.pop(name)
            if new is not None:
                section, _, name = new.rpartition(".")
                (values.setdefault(section, {}) if section else values)[name] = value

    return step


def _to_format_2(values: Values) -> None:
    """No parameter differs. A release of format 1 cannot use the models that are trained from here on."""


def _to_format_3(values: Values) -> None:
    renamed("train_detector.sure_accuracy", "train_judge.sure_accuracy")(values)
    renamed("edit.grounded_from", None)(values)


MIGRATIONS = Migrations[Values](_to_format_2, _to_format_3)


def defaults_of_format_1(profile: str) -> dict[str, Any]:
    """Format 1 kept no record of the defaults that it wrote out."""
    profiles = json.loads((PACKAGE / "resources/migrations/defaults-1.json").read_bytes())
    defaults = profiles["sample"]
    for name, value in profiles[profile].items():
        defaults[name] = defaults[name] | value if isinstance(value, dict) else value
    return defaults
