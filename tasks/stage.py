"""A stage's access to its workspace: only what dvc.yaml declares, and outputs that appear only if it ends well."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import Any, Self

import pandas as pd

from claimline import gates
from claimline.sources.corpus import Dropped
from claimline.tasks.code import STORE
from claimline.text.yaml import Shape, read_yaml, validated
from claimline.writing import remove

_PARAMS = Path("params.yaml")


class Stage:
    def __init__(self, name: str) -> None:
        self.name = name
        self._declared = read_yaml(Path("dvc.yaml"))["stages"][name]
        self._params = read_yaml(_PARAMS)
        self._staging = STORE / "staging" / name
        self._outcomes: list[gates.Outcome] = []
        self._dropped: Counter[str] = Counter()

    def __enter__(self) -> Self:
        remove(self._staging)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            record = {"expectations": list(map(asdict, self._outcomes)), "dropped": self._dropped}
            self.write_json(f"reports/gates/{self.name}.json", record)
            for entry in (*self._declared["outs"], *self._declared.get("metrics", ())):
                output = Path(entry if isinstance(entry, str) else next(iter(entry)))
                remove(output)
                output.parent.mkdir(parents=True, exist_ok=True)
                (self._staging / output).rename(output)
        remove(self._staging)

    def value(self, key: str) -> Any:
        self._require(key in self._declared.get("params", ()), key)
        section, _, name = key.partition(".")
        return self._params[section][name] if name else self._params[section]

    def settings(self, shape: type[Shape], section: str | None = None) -> Shape:
        """A section of params.yaml, by default the stage's own."""
        section = section or self.name
        return validated(shape, self.value(section), _PARAMS, section)

    def source(self, corpus: str) -> Path:
        self._require(f"${{sources.{corpus}}}" in self._declared["deps"], f"sources.{corpus}")
        return Path(self._params["sources"][corpus])

    def input(self, path: str) -> Path:
        self._require(any(PurePosixPath(path).is_relative_to(dep) for dep in self._declared["deps"]), path)
        return Path(path)

    def read(self, path: str) -> pd.DataFrame:
        return pd.read_parquet(self.input(path))

    def folder(self, path: str) -> Path:
        """Where to write the output folder `path`."""
        (self._staging / path).mkdir(parents=True, exist_ok=True)
        return self._staging / path

    def gate(self, name: str, table: pd.DataFrame, *expectations: gates.Expectation) -> None:
        outcomes = gates.validate(name, table, expectations)
        gates.require(outcomes)
        self._outcomes += outcomes

    def write(self, path: str, table: pd.DataFrame, first: gates.Expectation, *others: gates.Expectation) -> None:
        """No table is written without a gate."""
        self.gate(path, table, first, *others)
        table.to_parquet(self._file(path), index=False)

    def write_dropped(self, folder: str, dropped: Sequence[Dropped]) -> None:
        self._dropped.update(each.reason for each in dropped)
        table = pd.DataFrame(map(asdict, dropped), columns=["id", "part", "reason"], dtype=str)
        self.write(f"{folder}/dropped.parquet", table, gates.filled("id"), gates.filled("reason"))

    def write_json(self, path: str, content: object) -> None:
        self._file(path).write_text(json.dumps(content, indent=2, allow_nan=False) + "\n", encoding="utf-8")

    def _file(self, path: str) -> Path:
        return self.folder(str(PurePosixPath(path).parent)) / PurePosixPath(path).name

    def _require(self, declared: bool, what: str) -> None:
        if not declared:
            raise LookupError(f"{self.name} reads {what}, which dvc.yaml does not declare for it")
