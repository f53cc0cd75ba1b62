"""Which parameters are the user's own choices, and which follow the profile's defaults.

DVC needs every parameter to stand in params.yaml. So a record of the defaults that were written there is kept beside
it, and a value that differs from the record is a choice.
"""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from claimline.config.migrations import MIGRATIONS, defaults_of_format_1
from claimline.config.params import profile_values
from claimline.errors import InputError
from claimline.system.atomic_files import write_if_changed
from claimline.system.migrations import Values
from claimline.text.files import read_json

RECORD = "params.defaults.json"


def recorded_defaults(workspace: Path, given: Values) -> dict[str, Any]:
    """`given` is params.yaml as it was found. Without a record for its profile, no value is known to be out of date."""
    path, profile = workspace / RECORD, given["profile"]
    if path.is_file():
        record = read_json(path, dict[str, Any])
    else:
        record = defaults_of_format_1(profile) if given.get("format") == 1 else {}
    MIGRATIONS.upgrade(record, path, InputError)
    return record if record.get("profile") == profile else profile_values(profile)


def record_defaults(workspace: Path, defaults: Mapping[str, Any]) -> None:
    write_if_changed(workspace / RECORD, json.dumps(defaults, indent=1) + "\n")


def follow_defaults(given: Values, recorded: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Complete and update `given` in place. Returns the new record, and a line on each default that has changed."""
    record, notices = profile_values(given["profile"]), []
    given.setdefault("format", record["format"])
    for section, name, default in list(_parameters(record)):
        if given.get(section) is None:
            given[section] = {}
        values, earlier, key = given[section], recorded.get(section, {}), f"{section}.{name}"
        if not isinstance(values, dict):
            continue
        if name not in values:
            values[name] = deepcopy(default)
            notices += [f"{key} is new, and is {_spelt(default)}."] * (name not in earlier)
        elif name not in earlier or earlier[name] == default:
            continue
        elif values[name] == earlier[name]:
            values[name] = deepcopy(default)
            notices.append(f"{key} follows its default, from {_spelt(earlier[name])} to {_spelt(default)}.")
        elif values[name] == default:
            # It was chosen before it became the default, and stays a choice when the default moves on.
            record[section][name] = earlier[name]
        else:
            notices.append(f"{key} stays {_spelt(values[name])}, as you set it. Its default is now {_spelt(default)}.")
    return record, notices


def changed_from(defaults: Mapping[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    flat = flattened(defaults)
    return {key: value for key, value in flattened(parameters).items() if flat.get(key) != value}


def flattened(values: Mapping[str, Any], separator: str = ".") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        inner = flattened(value, separator) if isinstance(value, dict) else {"": value}
        flat |= {f"{key}{separator}{name}" if name else key: leaf for name, leaf in inner.items()}
    return flat


def _parameters(values: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    for section, parameters in values.items():
        if isinstance(parameters, dict):
            yield from ((section, name, value) for name, value in parameters.items())


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
