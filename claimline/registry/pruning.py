"""Remove the weights of old versions. Their figures, lineage and decisions stay."""

from collections.abc import Iterator

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.registry.champions import REPLACED, champion_of
from claimline.registry.connection import Registry, artifacts_at
from claimline.registry.versions import PRUNED, aliases_of, location_of, versions_of


def prunable(registry: Registry) -> list[ModelVersion]:
    """All but the champion, its predecessor, the newest version, any that has an alias, and their components."""
    champion = champion_of(registry)
    predecessor = [champion.tags[REPLACED]] if champion and REPLACED in champion.tags else []
    chains, old = _divided(registry, CHAIN, predecessor)
    for name in COMPONENTS:
        old += _divided(registry, name, [chain.tags[f"component.{name}"] for chain in chains])[1]
    return [version for version in old if version.tags.get(PRUNED) != "done"]


def size_of(registry: Registry, version: ModelVersion) -> int:
    artifacts = artifacts_at(registry, location_of(registry, version))

    def sizes(path: str | None) -> Iterator[int]:
        for each in artifacts.list_artifacts(path):
            yield from sizes(each.path) if each.is_dir else [each.file_size or 0]

    return sum(sizes(None))


def prune(registry: Registry, version: ModelVersion) -> None:
    """Marked first, so that half a model is never promoted."""
    client = registry.client
    client.set_model_version_tag(version.name, version.version, PRUNED, "begun")
    remove_files(registry, location_of(registry, version))
    client.set_model_version_tag(version.name, version.version, PRUNED, "done")


def remove_files(registry: Registry, location: str) -> None:
    artifacts = artifacts_at(registry, location)
    for each in artifacts.list_artifacts(None):
        artifacts.delete_artifacts(each.path)


def _divided(registry: Registry, name: str, needed: list[str]) -> tuple[list[ModelVersion], list[ModelVersion]]:
    versions = versions_of(registry, name)
    kept = {*needed, *aliases_of(registry, name).values(), *(str(newest.version) for newest in versions[:1])}
    return [version for version in versions if str(version.version) in kept], [
        version for version in versions if str(version.version) not in kept
    ]
