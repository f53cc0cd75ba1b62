import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from claimline.checking.manifest import Manifest
from claimline.checking.pipeline import Findings, Parts
from claimline.checking.results import FIELDS, Result
from claimline.errors import ClaimlineError
from claimline.inference.models.encoder import Encoder
from claimline.inference.remembering import RememberingRuntime, remembering
from claimline.inference.settings import RuntimeSettings
from claimline.system.fingerprints import fingerprint
from claimline.text.requests import Request, single_request


class Chain:
    """A model ready to check claims. `name` is what its results carry in `model`."""

    def __init__(self, manifest_file: Path, version: str) -> None:
        manifest = Manifest.read(manifest_file)
        self.name = manifest.label(version)
        self._fields, self._digest = manifest.fields, manifest.digest
        runtime = RememberingRuntime.choose(RuntimeSettings(), exact=True)
        try:
            self._parts = Parts(manifest_file.parent, manifest, runtime)
        except ValidationError as error:
            name = ".".join(map(str, error.errors()[0]["loc"]))
            raise ClaimlineError(
                f"{self.name} has a setting that this Claimline cannot use: {name}. "
                "Load it with MLflow, which runs the model's own code, or train it again."
            ) from None
        if manifest.profile == "sample":
            warnings.warn(f"{self.name} learned from invented data. Do not rely on its results.", stacklevel=3)

    def check(self, claim: str, evidence: str | Sequence[str] = ()) -> Result:
        """Check a claim against one document or several."""
        return next(results(self, [single_request(claim, evidence)]))


def columns(chain: Chain) -> list[str]:
    return [name for name in FIELDS if name in ("id", "claim", *chain._fields, "model", "error")]


def encoder_of(chain: Chain) -> Encoder:
    return chain._parts.encoder


def identity(chain: Chain) -> tuple[str, str, str]:
    """Of the model, and of this code, which may be newer than the model's own."""
    return chain.name, chain._digest, _code()


@cache
def _code() -> str:
    return fingerprint(__name__)


def results(chain: Chain, requests: Sequence[Request]) -> Iterator[Result]:
    """One result a request, in order, worked out as one batch."""
    sound = [request for request in requests if request.error is None]
    claims = [" ".join(str(request.claim).split()) for request in sound]
    with remembering():
        findings = Findings(chain._parts, claims, [request.documents for request in sound])
        found = zip(*(getattr(findings, name) for name in chain._fields), strict=True)
    for request in requests:
        row: dict[str, Any] = {"needs_review": True, "evidence": [], "disagreement": [], "arguments": []}
        row |= {"id": request.id, "claim": request.claim, "model": chain.name, "error": request.error}
        if request.error is None:
            row |= zip(chain._fields, next(found), strict=True)
        yield cast(Result, {name: row.get(name) for name in columns(chain)})
