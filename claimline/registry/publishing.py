"""Register a bundle once, by its digest."""

import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities.model_registry import ModelVersion
from mlflow.models import Model
from mlflow.models.model import MLMODEL_FILE_NAME, ModelInfo

from claimline.checking.manifest import CHAIN, COMPONENTS, Manifest
from claimline.registry import pyfunc
from claimline.registry.connection import OWNER, Registry, artifacts_at
from claimline.registry.pruning import remove_files
from claimline.registry.records import store
from claimline.registry.signature import input_example, signature
from claimline.registry.tracking import log_data
from claimline.registry.versions import PRUNED, SERVER_FOLDER_VARIABLE, local_path, stored_files, versions_of
from claimline.system.shared_files import SharedFiles, files_in, is_large

_PENDING = "pending"


@dataclass(frozen=True)
class Publication:
    model: str
    version: int
    digest: str
    registered: list[str]
    """The versions that this call made, as `name/version`."""


class _Pyfunc:
    """MLflow's own flavour, without its trial of the input example.

    That would load every model once more and only log a failure, after `bundle` has gated the same prediction.
    """

    @staticmethod
    def save_model(*, validate_serving_input: bool, added_bytes: int, **options: Any) -> None:
        mlflow.pyfunc.save_model(**options)
        options["mlflow_model"].model_size_bytes += added_bytes
        options["mlflow_model"].save(Path(options["path"], MLMODEL_FILE_NAME))


def publish(
    registry: Registry,
    bundle: Path,
    data: Mapping[str, str],
    runs: Mapping[str, str],
    record: Callable[[], Mapping[str, bytes]],
    stores: Sequence[Path] = (),
) -> Publication:
    """`record` gives the files to keep with a new version of the chain. No alias moves.

    A large file is not stored again if another version has it, or one of `stores`: folders whose files never change.
    """
    versions: dict[str, str] = {}
    registered = []
    for name in (*COMPONENTS, CHAIN):
        manifest = Manifest.read(bundle / f"{name}.json")
        known = [each for each in versions_of(registry, name) if each.tags["digest"] == manifest.digest]
        known = [each for each in known if PRUNED not in each.tags]
        if known:
            versions[name] = str(known[0].version)
            _refresh_figures(registry, known[0], manifest, data, _card(bundle, manifest))
        else:
            # The tagger marks the editor's training pairs, even where it is not part of the model.
            parts = [*manifest.folders, *["tagger"] * ("editor" in manifest.folders)]
            tags = {f"run.{stage}": run for stage, run in runs.items() if stage.split("_")[-1] in parts}
            tags |= {f"component.{part}": number for part, number in versions.items() if name == CHAIN}
            files = record() if name == CHAIN else {}
            versions[name] = _register(registry, bundle, manifest, data, tags, files, stores)
            registered.append(f"{name}/{versions[name]}")
    return Publication(manifest.label(versions[CHAIN]), int(versions[CHAIN]), manifest.digest, registered)


def finish_interrupted(registry: Registry) -> None:
    """A version that a kill left unfinished lacks only its number. Files that no version took are removed."""
    client, experiment = registry.client, registry.experiment()
    versions = client.search_model_versions(f"name like '{CHAIN}%'")
    for version in versions:
        if _PENDING in version.tags:
            _finish(registry, version)
    published = {version.run_id for version in versions}
    for status in ("RUNNING", "FAILED"):
        for run in client.search_runs(
            [experiment], f"tags.{OWNER} = '{registry.owner}' and attributes.status = '{status}'"
        ):
            run_id = run.info.run_id
            if run_id not in published:
                for model in client.search_logged_models([experiment], f"source_run_id = '{run_id}'"):
                    remove_files(registry, model.artifact_location)
                    client.delete_logged_model(model.model_id)
            client.set_terminated(run_id, "FINISHED" if run_id in published else "KILLED")


def _card(bundle: Path, manifest: Manifest) -> str:
    """As the version's description, which MLflow shows and limits in length."""
    return (bundle / f"{manifest.name}.md").read_text(encoding="utf-8")[:5000]


def _figure_tags(manifest: Manifest, data: Mapping[str, str]) -> dict[str, str]:
    metrics = {f"metric.{name}": str(value) for name, value in manifest.metrics.items()}
    return metrics | {f"data.{name}": md5 for name, md5 in data.items()}


def _refresh_figures(
    registry: Registry, version: ModelVersion, manifest: Manifest, data: Mapping[str, str], card: str
) -> None:
    """New test claims change a model's figures and leave the model as it was. The earlier run keeps the old ones."""
    client, wanted = registry.client, _figure_tags(manifest, data)
    held = {key: value for key, value in version.tags.items() if key.startswith(("metric.", "data."))}
    if held == wanted:
        return
    run_id = registry.start_run(f"evaluate {version.name}/{version.version}")
    for name, value in manifest.metrics.items():
        client.log_metric(run_id, name, value)
    log_data(registry, run_id, data)
    client.set_terminated(run_id)
    client.update_model_version(version.name, version.version, card)
    for key, text in ({"run.evaluate": run_id} | wanted).items():
        client.set_model_version_tag(version.name, version.version, key, text)
    for key in held.keys() - wanted.keys():
        client.delete_model_version_tag(version.name, version.version, key)


def _register(
    registry: Registry,
    bundle: Path,
    manifest: Manifest,
    data: Mapping[str, str],
    tags: dict[str, str],
    files: Mapping[str, bytes],
    stores: Sequence[Path],
) -> str:
    print(f"  registering {manifest.name}", file=sys.stderr)
    client = registry.client
    mlflow.set_tracking_uri(registry.uri)
    mlflow.set_registry_uri(registry.uri)
    run_id = registry.start_run(f"publish {manifest.name}")
    with mlflow.start_run(run_id), warnings.catch_warnings(action="ignore"):
        large = [file for file in files_in(*(bundle / name for name in manifest.folders)) if is_large(file)]
        logged = _log_without(large, bundle, manifest)
        _add(registry, client.get_logged_model(logged.model_id).artifact_location, large, bundle, stores)
        mlflow.log_metrics(manifest.metrics, model_id=logged.model_id)
        log_data(registry, run_id, data)
        store(registry, run_id, files)
        if not client.search_registered_models(f"name = '{manifest.name}'"):
            client.create_registered_model(manifest.name)
        tags |= {"profile": manifest.profile, "format": str(manifest.format), "run.evaluate": run_id}
        tags |= _figure_tags(manifest, data) | {_PENDING: manifest.digest, "model_id": logged.model_id}
        version = client.create_model_version(
            manifest.name, logged.model_uri, run_id, tags, description=_card(bundle, manifest), model_id=logged.model_id
        )
        _finish(registry, version)
    return str(version.version)


def _log_without(large: Sequence[Path], bundle: Path, manifest: Manifest) -> ModelInfo:
    """MLflow would copy each of them twice."""
    with tempfile.TemporaryDirectory() as staged:
        artifacts = {name: Path(staged, name) for name in manifest.folders}
        for name, folder in artifacts.items():
            shutil.copytree(
                bundle / name, folder, ignore=lambda at, names: [name for name in names if Path(at, name) in large]
            )
        artifacts |= {"manifest": bundle / f"{manifest.name}.json", "card": bundle / f"{manifest.name}.md"}
        return Model.log(
            artifact_path=None,
            flavor=_Pyfunc,
            validate_serving_input=False,
            added_bytes=sum(file.stat().st_size for file in large),
            flavor_name="pyfunc",
            name=manifest.name,
            python_model=pyfunc.__file__,
            artifacts={name: path.as_uri() for name, path in artifacts.items()},
            code_paths=[str(bundle / "code" / "claimline")],
            pip_requirements=manifest.requirements,
            signature=signature(manifest.fields),
            input_example=input_example(),
            metadata={"claimline_format": manifest.format, "profile": manifest.profile, "servers": manifest.servers},
        )


def _add(registry: Registry, location: str, large: Sequence[Path], bundle: Path, stores: Sequence[Path]) -> None:
    """A server has no way to link files, so it gets whole each one that could not be put into its folder."""
    places = {file: "artifacts" / file.relative_to(bundle) for file in large}
    if folder := local_path(location):
        shared = SharedFiles([*stored_files(registry), *files_in(*stores)])
        try:
            for file, place in places.items():
                shared.put(file, folder / place)
        except OSError:
            if not registry.is_served:
                raise
    artifacts = artifacts_at(registry, location)
    missing = {file: place for file, place in places.items() if not _holds(artifacts, place)}
    if missing and (named := os.environ.get(SERVER_FOLDER_VARIABLE)):
        print(
            f"Warning: {SERVER_FOLDER_VARIABLE} names {named}, which is not the server's --artifacts-destination "
            "or cannot be written to. The weights are uploaded whole.",
            file=sys.stderr,
        )
    for file, place in missing.items():
        artifacts.log_artifact(str(file), place.parent.as_posix())


def _holds(artifacts: Any, place: Path) -> bool:
    return any(each.path == place.as_posix() for each in artifacts.list_artifacts(place.parent.as_posix()))


def _finish(registry: Registry, version: ModelVersion) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / pyfunc.VERSION_FILE).write_text(str(version.version))
        location = registry.client.get_logged_model(version.tags["model_id"]).artifact_location
        artifacts_at(registry, location).log_artifacts(folder)
    # After the files, because a version without its digest is neither listed nor loaded.
    registry.client.set_model_version_tag(version.name, version.version, "digest", version.tags[_PENDING])
    registry.client.delete_model_version_tag(version.name, version.version, _PENDING)
