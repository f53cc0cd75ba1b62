"""A stage's access to its workspace: only what dvc.yaml declares, and outputs that appear only if it ends well."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from claimline.corpora.support.claims import Dropped
from claimline.system.atomic_files import remove
from claimline.system.fingerprints import fingerprint
from claimline.tasks.support import gates
from claimline.tasks.support.code import STORE, gate_record, graph_file, sources_of
from claimline.tasks.support.part_cache import PartCache
from claimline.text.yaml import Shape, read_yaml, validated

_PARAMS = Path("params.yaml")


class Stage:
    def __init__(self, name: str) -> None:
        self.name = name
        self.declared = read_yaml(graph_file(name))["stages"][name]
        self._params = read_yaml(_PARAMS)
        self._staging = STORE / "staging" / name
        self._outcomes: dict[tuple[str, str], gates.Outcome] = {}
        self._dropped: Counter[str] = Counter()
        self._gated = PartCache(fingerprint(gates.__name__), version("great_expectations"), version("pandas"))

    def __enter__(self) -> Self:
        remove(self._staging)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            record = {"expectations": list(map(asdict, self._outcomes.values())), "dropped": self._dropped}
            self.write_json(gate_record(self.name), record)
            for entry in (*self.declared["outs"], *self.declared.get("metrics", ())):
                output = Path(entry if isinstance(entry, str) else next(iter(entry)))
                remove(output)
                output.parent.mkdir(parents=True, exist_ok=True)
                (self._staging / output).rename(output)
        remove(self._staging)

    def value(self, key: str) -> Any:
        self._require(key in self.declared.get("params", ()), key)
        section, _, name = key.partition(".")
        return self._params[section][name] if name else self._params[section]

    def settings(self, shape: type[Shape], section: str | None = None) -> Shape:
        """A section of params.yaml, by default the stage's own."""
        section = section or self.name
        return validated(shape, self.value(section), _PARAMS, section)

    @property
    def sources(self) -> list[str]:
        return sources_of(self.declared)

    def source(self, corpus: str) -> Path:
        self._require(corpus in self.sources, f"sources.{corpus}")
        return Path(self._params["sources"][corpus])

    def input(self, path: str) -> Path:
        self._require(any(PurePosixPath(path).is_relative_to(dep) for dep in self.declared["deps"]), path)
        return Path(path)

    def read(self, path: str, columns: list[str] | None = None) -> pd.DataFrame:
        """In one chunk, or picking a few rows of a large table would join its chunks each time."""
        return pq.read_table(self.input(path), columns=columns).combine_chunks().to_pandas()

    def read_parts(self, path: str, rows: int) -> Iterator[pd.DataFrame]:
        """A table about `rows` at a time. Neighbouring rows with one `id` stay together."""
        with pq.ParquetFile(self.input(path), buffer_size=1 << 20, pre_buffer=False) as file:
            held, unread = pd.DataFrame(), file.metadata.num_rows
            for batch in file.iter_batches(rows, use_threads=False):
                part = pd.concat([held, batch.to_pandas()], ignore_index=True) if len(held) else batch.to_pandas()
                unread -= len(batch)
                last_claim = int((part["id"] == part["id"].iloc[-1])[::-1].cummin().sum())
                end = len(part) - last_claim if unread else len(part)
                held = part.iloc[end:]
                if end:
                    yield part.iloc[:end]

    def folder(self, path: str) -> Path:
        """Where to write the output folder `path`."""
        (self._staging / path).mkdir(parents=True, exist_ok=True)
        return self._staging / path

    def gate(self, name: str, table: pd.DataFrame, *expectations: gates.Expectation) -> None:
        self._record(_passed(name, table, expectations))

    def gate_part(self, name: str, part: pd.DataFrame, *expectations: gates.Expectation) -> None:
        """A part that has passed these very expectations, byte for byte, is not validated again."""
        expected = [(type(each).__name__, each.json()) for each in expectations]
        copies = [each.copy() for each in expectations]
        self._record(self._gated.value(lambda: _passed(name, part, copies), name, part, expected))

    def write(self, path: str, table: pd.DataFrame, first: gates.Expectation, *others: gates.Expectation) -> None:
        """No table is written without a gate."""
        self.gate(path, table, first, *others)
        table.to_parquet(self._file(path), index=False)

    @contextmanager
    def writing(
        self, path: str, columns: dict[str, str], first: gates.Expectation, *others: gates.Expectation
    ) -> Iterator[Callable[[pd.DataFrame], None]]:
        """Write a table that is too large for memory, a part at a time. `columns` gives each one's Arrow type."""
        schema = pa.schema(columns.items())
        with pq.ParquetWriter(self._file(path), schema) as writer:

            def append(part: pd.DataFrame) -> None:
                self.gate_part(path, part, first, *others)
                if len(part):
                    writer.write_table(pa.Table.from_pandas(part, schema, preserve_index=False))

            yield append

    def write_dropped(self, folder: str, dropped: Sequence[Dropped]) -> None:
        self._dropped.update(each.reason for each in dropped)
        table = pd.DataFrame(map(asdict, dropped), columns=["id", "part", "reason"], dtype=str)
        self.write(f"{folder}/dropped.parquet", table, gates.filled("id"), gates.filled("reason"))

    def write_json(self, path: str, content: object) -> None:
        self.write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")

    def write_text(self, path: str, text: str) -> None:
        self._file(path).write_text(text, encoding="utf-8")

    def _record(self, outcomes: list[gates.Outcome]) -> None:
        """A table that is gated in parts is recorded once, with all its rows."""
        for outcome in outcomes:
            earlier = self._outcomes.get(key := (outcome.table, outcome.meaning))
            self._outcomes[key] = replace(outcome, rows=outcome.rows + (earlier.rows if earlier else 0))

    def _file(self, path: str) -> Path:
        return self.folder(str(PurePosixPath(path).parent)) / PurePosixPath(path).name

    def _require(self, declared: bool, what: str) -> None:
        if not declared:
            raise LookupError(f"{self.name} reads {what}, which dvc.yaml does not declare for it")


def _passed(name: str, table: pd.DataFrame, expectations: Sequence[gates.Expectation]) -> list[gates.Outcome]:
    outcomes = gates.validate(name, table, expectations)
    gates.require(outcomes)
    return outcomes
