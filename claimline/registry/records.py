"""The files that are kept with a version of the chain, among the artifacts of the run that published it."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from mlflow.entities.model_registry import ModelVersion
from pydantic import BaseModel

from claimline.errors import ClaimlineError
from claimline.registry.connection import Registry, artifacts_at
from claimline.registry.provenance import DECISION_MIGRATIONS, LINEAGE_MIGRATIONS, Decision, Lineage
from claimline.system.atomic_files import replacing
from claimline.system.migrations import Migrations, Values

LINEAGE, DECISION, HELD_OUT = "lineage.json", "decision.json", "held_out.parquet"

Shape = TypeVar("Shape", bound=BaseModel)


def store(registry: Registry, run_id: str, files: Mapping[str, bytes]) -> None:
    artifacts = artifacts_at(registry, registry.client.get_run(run_id).info.artifact_uri)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            # MLflow writes a local file in place, so that a kill would leave half of it.
            if local := getattr(artifacts, "artifact_dir", None):
                with replacing(Path(local, name)) as partial:
                    partial.write_bytes(content)
            else:
                Path(folder, name).write_bytes(content)
                artifacts.log_artifact(str(Path(folder, name)))


def stored(registry: Registry, version: ModelVersion, name: str) -> bytes | None:
    artifacts = artifacts_at(registry, registry.client.get_run(version.run_id).info.artifact_uri)
    if name not in {each.path for each in artifacts.list_artifacts(None)}:
        return None
    with tempfile.TemporaryDirectory() as folder:
        return Path(artifacts.download_artifacts(name, folder)).read_bytes()


def required(registry: Registry, version: ModelVersion, name: str) -> bytes:
    if (content := stored(registry, version, name)) is None:
        raise ClaimlineError(
            f"{version.name}/{version.version} lacks its {name}. Restore the registry's artifacts from a copy."
        )
    return content


def lineage_of(registry: Registry, version: ModelVersion) -> Lineage:
    return _parsed(Lineage, LINEAGE_MIGRATIONS, required(registry, version, LINEAGE))


def decision_on(registry: Registry, version: ModelVersion) -> Decision | None:
    content = stored(registry, version, DECISION)
    return None if content is None else _parsed(Decision, DECISION_MIGRATIONS, content)


def _parsed(shape: type[Shape], migrations: Migrations[Values], content: bytes) -> Shape:
    values = json.loads(content)
    migrations.upgrade(values, "This version's record")
    return shape.model_validate(values)
