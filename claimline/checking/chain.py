"""A bundle's models, from claims to the fields of their results.

Every later release calls a registered version through its own copy of `Chain`. So the name of this module, and the
arguments that the class and its public methods have, never change, and only plain values pass through them.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claimline.checking.manifest import Manifest
from claimline.checking.pacing import paced
from claimline.checking.pipeline import Batch, Models
from claimline.checking.results import CHECKER_RATING, COMPUTED, EXPLANATION, Texts, results_of
from claimline.errors import ClaimlineError
from claimline.inference.models.encoder import Vectors
from claimline.inference.remembering import RememberingRuntime, remembering
from claimline.inference.settings import RuntimeSettings
from claimline.methods.reading.readings import Question
from claimline.records import Document
from claimline.system.devices import Device
from claimline.system.fingerprints import PACKAGE
from claimline.text.requests import row_request

_MODULES = {
    path.stem: import_module(f"claimline.checking.fields.{path.stem}")
    for path in PACKAGE.glob("checking/fields/*.py")
    if path.stem != "__init__"
}
_FUNCTIONS = {name: getattr(_MODULES[field.module], name) for name, field in COMPUTED.items()}
_FUNCTIONS[CHECKER_RATING] = _MODULES["rating"].checker_rating
_FUNCTIONS[EXPLANATION] = _MODULES["explanation"].explanation


class Chain:
    def __init__(
        self,
        manifest_file: Path,
        version: str,
        device: Device = "auto",
        store: Path | None = None,
        scheduler: str | None = None,
    ) -> None:
        """With a `store`, model calls are cached there."""
        self._manifest = manifest = Manifest.read(manifest_file)
        self._name = manifest.label(version)
        runtime = RememberingRuntime.choose(
            RuntimeSettings(device=device), exact=True, store=store, scheduler=scheduler
        )
        try:
            self._models = Models(manifest_file.parent, manifest, runtime)
        except ValidationError as error:
            name = ".".join(map(str, error.errors()[0]["loc"]))
            raise ClaimlineError(
                f"{self._name} has a setting that its code cannot use: {name}. Restore its files from a copy."
            ) from None

    def identity(self) -> list[str]:
        """Of all that shapes its answers."""
        return [self._name, self._manifest.digest]

    def answer(
        self, claims: Sequence[str], documents: Sequence[Texts], fields: Sequence[str], dates: Sequence[str | None] = ()
    ) -> list[dict[str, Any]]:
        questions = [
            Question(
                " ".join(claim.split()), [Document(*each) for each in texts], date.fromisoformat(day) if day else None
            )
            for claim, texts, day in zip(claims, documents, dates or [None] * len(claims), strict=True)
        ]
        batch = Batch(self._models, questions)
        with remembering():
            columns = {name: _FUNCTIONS[name](batch) for name in fields}
        return [{name: column[row] for name, column in columns.items()} for row in range(len(claims))]

    def predict(self, rows: Sequence[Mapping[str, object]]) -> list[dict[str, Any]]:
        """For the rows of MLflow's table."""
        requests = [row_request(row, number, f"row {number}") for number, row in enumerate(rows, 1)]
        fields = self._manifest.fields
        return [result for batch in paced(requests) for result in results_of(batch, self.answer, fields, self._name)]

    def spot(self, sentences: Sequence[str]) -> list[bool]:
        """Whether each is worth checking."""
        return (self._models.spotter.scores(sentences, self.embed(sentences)) > 0).tolist() if sentences else []

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._models.encoder.embed(texts)
