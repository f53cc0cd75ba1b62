"""Register a bundle once, by its digest, and move the champion."""

import sys
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import mlflow
from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN, COMPONENTS, VERSION_FILE, Manifest
from claimline.registry.connection import Registry
from claimline.registry.signature import input_example, signature
from claimline.registry.tracking import log_data
from claimline.registry.versions import CHAMPION, aliases_of, versions_of


@dataclass(frozen=True)
class Publication:
    model: str
    version: int
    digest: str
    registered: list[str]
    """The versions that this call made, as `name/version`."""
    champion: int


def publish(
    registry: Registry, bundle: Path, data: Mapping[str, str], runs: Mapping[str, str], *, last_published: str | None
) -> Publication:
    """`last_published` is the digest of the caller's last bundle. The same bundle again does not move the alias."""
    versions: dict[str, str] = {}
    registered = []
    for name in (*COMPONENTS, CHAIN):
        manifest = Manifest.read(bundle / f"{name}.json")
        known = [each for each in versions_of(registry, name) if each.tags.get("digest") == manifest.digest]
        if known:
            versions[name] = str(known[0].version)
            _refresh_figures(registry, known[0], manifest, data)
        else:
            # The tagger marks the editor's training pairs, even where it is not part of the model.
            parts = [*manifest.folders, *["tagger"] * ("editor" in manifest.folders)]
            tags = {f"run.{stage}": run for stage, run in runs.items() if stage.split("_")[-1] in parts}
            tags |= {f"component.{part}": number for part, number in versions.items() if name == CHAIN}
            versions[name] = _register(registry, bundle, manifest, data, tags)
            registered.append(f"{name}/{versions[name]}")
    champion = aliases_of(registry, CHAIN).get(CHAMPION)
    if champion is None or (manifest.digest != last_published and _may_replace(registry, champion, manifest)):
        champion = versions[CHAIN]
        registry.client.set_registered_model_alias(CHAIN, CHAMPION, champion)
    _align_components(registry, champion)
    return Publication(
        manifest.label(versions[CHAIN]), int(versions[CHAIN]), manifest.digest, registered, int(champion)
    )


def _may_replace(registry: Registry, champion: str, manifest: Manifest) -> bool:
    """A model of invented data never displaces one of real data."""
    reigning = registry.client.get_model_version(CHAIN, champion).tags.get("profile")
    return manifest.profile != "sample" or reigning == "sample"


def _align_components(registry: Registry, champion: str) -> None:
    """Done on every run, so that a kill just after the champion moved is mended by the next."""
    tags = registry.client.get_model_version(CHAIN, champion).tags
    for name in COMPONENTS:
        if aliases_of(registry, name).get(CHAMPION) != tags[f"component.{name}"]:
            registry.client.set_registered_model_alias(name, CHAMPION, tags[f"component.{name}"])


def _figure_tags(manifest: Manifest, data: Mapping[str, str]) -> dict[str, str]:
    metrics = {f"metric.{name}": str(value) for name, value in manifest.metrics.items()}
    return metrics | {f"data.{name}": md5 for name, md5 in data.items()}


def _refresh_figures(registry: Registry, version: ModelVersion, manifest: Manifest, data: Mapping[str, str]) -> None:
    """New test claims change a model's figures and leave the model as it was. The earlier run keeps the old ones."""
    client, wanted = registry.client, _figure_tags(manifest, data)
    held = {key: value for key, value in version.tags.items() if key.startswith(("metric.", "data."))}
    if held == wanted:
        return
    run_id = client.create_run(registry.experiment(), run_name=f"evaluate {version.name}/{version.version}").info.run_id
    for name, value in manifest.metrics.items():
        client.log_metric(run_id, name, value)
    log_data(registry, run_id, data)
    client.set_terminated(run_id)
    for key, text in ({"run.evaluate": run_id} | wanted).items():
        client.set_model_version_tag(version.name, version.version, key, text)
    for key in held.keys() - wanted.keys():
        client.delete_model_version_tag(version.name, version.version, key)


def _register(
    registry: Registry, bundle: Path, manifest: Manifest, data: Mapping[str, str], tags: dict[str, str]
) -> str:
    print(f"  registering {manifest.name}", file=sys.stderr)
    client = registry.client
    mlflow.set_tracking_uri(registry.uri)
    mlflow.set_registry_uri(registry.uri)
    run_id = client.create_run(registry.experiment(), run_name=f"publish {manifest.name}").info.run_id
    artifacts = {name: bundle / name for name in manifest.folders} | {"manifest": bundle / f"{manifest.name}.json"}
    with mlflow.start_run(run_id), warnings.catch_warnings(action="ignore"):
        logged = mlflow.pyfunc.log_model(
            name=manifest.name,
            python_model=str(Path(__file__).with_name("entry.py")),
            artifacts={name: path.as_uri() for name, path in artifacts.items()},
            code_paths=[str(bundle / "code" / "claimline")],
            pip_requirements=manifest.requirements,
            signature=signature(manifest.fields),
            input_example=input_example(),
            metadata={"claimline_format": manifest.format, "profile": manifest.profile, "servers": manifest.servers},
        )
        mlflow.log_metrics(manifest.metrics, model_id=logged.model_id)
        log_data(registry, run_id, data)
    if not client.search_registered_models(f"name = '{manifest.name}'"):
        client.create_registered_model(manifest.name)
    tags |= {"profile": manifest.profile, "format": str(manifest.format), "run.evaluate": run_id}
    tags |= _figure_tags(manifest, data)
    version = client.create_model_version(manifest.name, logged.model_uri, run_id, tags, model_id=logged.model_id)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / VERSION_FILE).write_text(str(version.version))
        client.log_model_artifacts(logged.model_id, folder)
    # Last, because a version without its digest counts as unfinished, and is never made champion.
    client.set_model_version_tag(manifest.name, version.version, "digest", manifest.digest)
    return str(version.version)
