import datetime
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimline.checking.carried_code import end_process, open_version
from claimline.checking.manifest import Manifest
from claimline.checking.results import CHECKER_RATING, COMPUTED, EXPLANATION, Result, Texts, completed, results_of
from claimline.errors import InputError
from claimline.system.devices import wanted_device
from claimline.system.fingerprints import installed_version
from claimline.text.requests import Request, single_request

_COMPUTING = ("torch", "transformers", "tokenizers", "numba", "numpy", "scipy", "scikit-learn")


class LoadedModel:
    """A registered version, which answers with its own code. `name` is what its results carry in `model`."""

    def __init__(self, manifest_file: Path, version: str, device: str = "auto", **options: Any) -> None:
        """`options` are those of `open_version`."""
        self._manifest = Manifest.read(manifest_file)
        self.name = self._manifest.label(version)
        self._warn_of_other_libraries()
        self._call = open_version(manifest_file, version, device=wanted_device(device), **options)

    def check(self, claim: str, evidence: str | Sequence[str] = (), date: str | datetime.date | None = None) -> Result:
        """Check a claim against one document or several. `date` is when the claim was made."""
        return self.results([single_request(claim, evidence, date)])[0]

    def results(self, requests: Sequence[Request]) -> list[Result]:
        fields = [name for name in self._manifest.fields if name in COMPUTED]
        return list(map(completed, results_of(requests, self.answer, fields, self.name)))

    def explained(self, request: Request) -> tuple[Result, dict[str, Any] | None]:
        """Its result, and all that went into it. That is None for a row with an error."""
        if "reason" not in self._manifest.fields:
            raise InputError(f"{self.name} is too old to explain itself. Train a new version with `claimline run`.")
        fields = [*self._manifest.fields, *[EXPLANATION] * (request.error is None)]
        (found,) = results_of([request], self.answer, fields, self.name)
        return completed(found), found.get(EXPLANATION)

    def answer(
        self, claims: Sequence[str], documents: Sequence[Texts], fields: Sequence[str], dates: Sequence[str | None] = ()
    ) -> list[dict[str, Any]]:
        """Only these fields are worked out. One that the version lacks is null."""
        known = [name for name in fields if name in (*self._manifest.fields, CHECKER_RATING, EXPLANATION)]
        # A version without a reader takes no dates.
        more = [dates] * ("reader" in self._manifest.folders)
        return [dict.fromkeys(fields) | answer for answer in self._call("answer", claims, documents, known, *more)]

    def spot(self, sentences: Sequence[str]) -> list[bool]:
        """Whether each is worth checking."""
        if "spotter" not in self._manifest.folders:
            raise InputError(
                f"{self.name} is too old to find the claims in a document. Train a new version with `claimline run`, "
                "and promote it or name it with --model."
            )
        return self._call("spot", list(sentences))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._call("embed", texts)

    @cached_property
    def identity(self) -> list[str]:
        return self._call("identity")

    def unload(self) -> None:
        """End its process, if it has one. The next call starts another."""
        end_process(self._call)

    def warn_if_invented(self) -> None:
        if self._manifest.profile == "sample":
            warnings.warn(f"{self.name} learned from invented data. Do not rely on its results.", stacklevel=2)

    def _warn_of_other_libraries(self) -> None:
        pinned = dict(line.split("==") for line in self._manifest.requirements)
        if differing := [name for name in _COMPUTING if name in pinned and pinned[name] != installed_version(name)]:
            wanted = " ".join(f"{name}=={pinned[name]}" for name in differing)
            message = f"{self.name} was made with {wanted}. With the versions installed here, its answers may differ."
            warnings.warn(message, stacklevel=2)
