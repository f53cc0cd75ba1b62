"""What a version has answered in promotion. It never changes, so it is asked each thing once."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.results import Texts
from claimline.registry.connection import Registry
from claimline.registry.records import store, stored
from claimline.system.digests import digest

_FILE = "answers.json"


class StoredAnswers:
    def __init__(self, registry: Registry, version: ModelVersion, load: Callable[[], LoadedModel]) -> None:
        """`load` is called only for a question that is new."""
        self.name = f"{version.name}/{version.version}"
        self._registry, self._version, self._model = registry, version, cache(load)
        self._known: dict[str, dict[str, Any]] = json.loads(stored(registry, version, _FILE) or "{}")

    def answer(
        self, claims: Sequence[str], documents: Sequence[Texts], fields: Sequence[str], dates: Sequence[str | None]
    ) -> list[dict[str, Any]]:
        questions = list(zip(claims, documents, dates, strict=True))
        keys = [digest(question, fields)[:24] for question in questions]
        if new := {key: question for key, question in zip(keys, questions, strict=True) if key not in self._known}:
            asked, texts, days = map(list, zip(*new.values(), strict=True))
            self._known.update(zip(new, self._model().answer(asked, texts, fields, days), strict=True))
            store(self._registry, self._version.run_id, {_FILE: json.dumps(self._known).encode()})
        return [self._known[key] for key in keys]
