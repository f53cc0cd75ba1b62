"""Find, list and load registered versions."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from mlflow.entities.model_registry import ModelVersion
from mlflow.models.model import MLMODEL_FILE_NAME
from platformdirs import user_cache_path

from claimline.checking.loaded_model import LoadedModel
from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.errors import ClaimlineError, InputError
from claimline.registry.connection import Registry, artifacts_at
from claimline.system.atomic_files import replacing
from claimline.system.digests import digest
from claimline.system.shared_files import SharedFiles, files_in, link

CHAMPION, CHALLENGER = "champion", "challenger"
PRUNED, CROWNED = "pruned", "champion_since"
SERVER_FOLDER_VARIABLE = "CLAIMLINE_ARTIFACTS_DESTINATION"
"""Where this machine sees the folder that the MLflow server has as `--artifacts-destination`."""


def versions_of(registry: Registry, name: str) -> list[ModelVersion]:
    """Newest first. One whose registration is unfinished has no digest, and does not count."""
    found = [each for each in registry.client.search_model_versions(f"name = '{name}'") if "digest" in each.tags]
    return sorted(found, key=lambda version: -int(version.version))


def aliases_of(registry: Registry, name: str) -> dict[str, str]:
    models = registry.client.search_registered_models(f"name = '{name}'")
    return {alias: str(version) for model in models for alias, version in model.aliases.items()}


def list_versions(registry: Registry) -> list[dict[str, Any]]:
    listed = []
    with registry.explained():
        for name in (CHAIN, *COMPONENTS):
            aliases = aliases_of(registry, name)
            for version in versions_of(registry, name):
                created = datetime.fromtimestamp(version.creation_timestamp // 1000, UTC)
                metrics = {key: value for key, value in version.tags.items() if key.startswith("metric.")}
                listed.append(
                    {
                        "name": name,
                        "version": int(version.version),
                        "aliases": sorted(alias for alias, number in aliases.items() if number == str(version.version)),
                        "profile": version.tags.get("profile"),
                        "created": created.isoformat(),
                        "digest": version.tags["digest"],
                        "pruned": PRUNED in version.tags,
                        "reason": None if CROWNED in version.tags else version.tags.get("reason"),
                        "metrics": {key.removeprefix("metric."): float(value) for key, value in metrics.items()},
                    }
                )
    return listed


def find_version(registry: Registry, model: str | int) -> ModelVersion:
    """`model` is a version or an alias, alone or as in `claimline/3` and `models:/claimline@champion`."""
    wanted = re.sub(rf"^(?:models:/)?{CHAIN}[/@]", "", str(model).strip())
    # The alias first: read second, it could name a version that was registered in between.
    number = aliases_of(registry, CHAIN).get(wanted, wanted)
    versions = {str(version.version): version for version in versions_of(registry, CHAIN)}
    if not versions:
        raise InputError(f"The registry at {registry} holds no model yet. Train one with `claimline run`.")
    if number == CHAMPION:
        raise InputError(
            f"No version of {CHAIN} has become champion yet. `claimline models` says why, "
            "and `claimline promote VERSION` makes one the champion all the same."
        )
    if number not in versions:
        raise InputError(f'{CHAIN} has no version or alias "{wanted}". `claimline models` lists them.')
    return versions[number]


def require_files(version: ModelVersion) -> None:
    if PRUNED in version.tags:
        raise InputError(
            f"The files of {version.name}/{version.version} were pruned. "
            f"To train it again, use `claimline restore {version.version}` and `claimline run`."
        )


def manifest_of(registry: Registry, version: ModelVersion) -> Path:
    """Beside it stand the model's folders."""
    require_files(version)
    manifest = _folder(registry, version) / "artifacts" / f"{CHAIN}.json"
    if not manifest.is_file():
        raise ClaimlineError(f"{manifest} is missing. Keep mlartifacts/ beside mlflow.db, or restore it from a copy.")
    return manifest


def load_model(registry: Registry, model: str | int, device: str = "auto") -> LoadedModel:
    with registry.explained():
        version = find_version(registry, model)
        manifest = manifest_of(registry, version)
    loaded = LoadedModel(manifest, str(version.version), device=device)
    loaded.warn_if_invented()
    return loaded


def location_of(registry: Registry, version: ModelVersion) -> str:
    return registry.client.get_model_version_download_uri(version.name, version.version)


def local_path(location: str) -> Path | None:
    """A model's folder. None if only a server can reach it."""
    address = urlparse(location)
    if address.scheme == "mlflow-artifacts" and (root := os.environ.get(SERVER_FOLDER_VARIABLE)):
        # As the server maps it. The path has the model's random id, so a wrong folder lacks it.
        folder = Path(root, address.path.lstrip("/")).expanduser()
        return folder if os.access(folder / MLMODEL_FILE_NAME, os.R_OK) else None
    return Path(url2pathname(address.path)) if address.scheme in ("", "file") else None


def download_folder(registry: Registry, version: ModelVersion) -> Path:
    """Where a server's model is kept on this machine."""
    return user_cache_path("claimline") / "models" / digest(str(registry), location_of(registry, version))[:16]


def stored_files(registry: Registry) -> list[Path]:
    """Those of every version that lies on this machine, the newest first."""
    versions = (version for name in (CHAIN, *COMPONENTS) for version in versions_of(registry, name))
    return files_in(*filter(None, (local_path(location_of(registry, version)) for version in versions)))


def _folder(registry: Registry, version: ModelVersion) -> Path:
    location = location_of(registry, version)
    if folder := local_path(location):
        return folder
    folder = download_folder(registry, version)
    if not folder.is_dir():
        with replacing(folder) as partial:
            partial.mkdir()
            artifacts_at(registry, location).download_artifacts("", str(partial))
            # Not with another download that is under way, and is hidden until it is whole.
            earlier = SharedFiles(files_in(*folder.parent.glob("[!.]*")))
            for twin, file in earlier.repeats(files_in(partial)):
                link(twin, file)
    return folder
