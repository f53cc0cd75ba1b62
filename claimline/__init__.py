"""Rate a claim from its evidence, spot half-truths, and propose the smallest correction."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.checking.results import Result
from claimline.errors import ClaimlineError, InputError
from claimline.system import environment

if TYPE_CHECKING:
    from claimline.checking.loaded_model import LoadedModel

__all__ = ["ClaimlineError", "InputError", "Result", "load"]

_IMPORTED_AT = time.time()

environment.switch_off_telemetry()
environment.let_the_cpu_stand_in()


def load(
    model: str | int = "champion", *, registry: str | os.PathLike[str] | None = None, device: str = "auto"
) -> "LoadedModel":
    """Load a registered model by version or alias. Its `check(claim, evidence)` returns a `Result`.

    `registry` is an MLflow address or a workspace's folder. It defaults to MLFLOW_TRACKING_URI, then to the workspace
    in the current folder. `device` is auto, cpu, cuda or mps.
    """
    from claimline.registry.connection import Registry
    from claimline.registry.versions import load_model

    return load_model(Registry.open(registry, Path()), model, device)
