"""Moving `claimline@champion`, which is the single commit point, and the tags that remember each move."""

from datetime import UTC, datetime

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN, COMPONENTS
from claimline.errors import InputError
from claimline.registry.connection import Registry
from claimline.registry.versions import CHALLENGER, CHAMPION, CROWNED, aliases_of, require_files, versions_of

REPLACED, ROLLED_BACK = "replaced", "rolled_back"


def champion_of(registry: Registry) -> ModelVersion | None:
    number = aliases_of(registry, CHAIN).get(CHAMPION)
    return registry.client.get_model_version(CHAIN, number) if number else None


def earlier_champions(registry: Registry) -> list[ModelVersion]:
    """The first one first, the present one included."""
    return sorted(
        (version for version in versions_of(registry, CHAIN) if CROWNED in version.tags),
        key=lambda version: version.tags[CROWNED],
    )


def crown(registry: Registry, version: ModelVersion, why: str) -> None:
    require_files(version)
    settle(registry)
    champion = champion_of(registry)
    if champion and champion.version == version.version:
        return
    if champion:
        _tag(registry, version, REPLACED, str(champion.version))
    if ROLLED_BACK in version.tags:
        registry.client.delete_model_version_tag(CHAIN, version.version, ROLLED_BACK)
    _move(registry, version, why)


def roll_back(registry: Registry) -> ModelVersion:
    """To the version that the champion replaced. That one keeps its own predecessor, so a second call goes further."""
    settle(registry)
    champion = champion_of(registry)
    if champion is None or REPLACED not in champion.tags:
        raise InputError("The champion replaced no other version. To choose one, use `claimline promote VERSION`.")
    predecessor = registry.client.get_model_version(CHAIN, champion.tags[REPLACED])
    require_files(predecessor)
    _move(registry, predecessor, f"by a rollback from version {champion.version}")
    _tag(registry, champion, ROLLED_BACK, _now())
    note(registry, champion, "rolled back")
    return predecessor


def settle(registry: Registry) -> None:
    """All that follows from the alias. Done on every run, so that a kill just after it moved is mended by the next."""
    if (champion := champion_of(registry)) is None:
        return
    if CROWNED not in champion.tags:
        _tag(registry, champion, CROWNED, _now())
    if aliases_of(registry, CHAIN).get(CHALLENGER) == str(champion.version):
        registry.client.delete_registered_model_alias(CHAIN, CHALLENGER)
    for name in COMPONENTS:
        if aliases_of(registry, name).get(CHAMPION) != champion.tags[f"component.{name}"]:
            registry.client.set_registered_model_alias(name, CHAMPION, champion.tags[f"component.{name}"])


def note(registry: Registry, version: ModelVersion, event: str) -> None:
    _tag(registry, version, f"event.{datetime.now(UTC):%Y%m%dT%H%M%S.%f}", event)


def _move(registry: Registry, version: ModelVersion, why: str) -> None:
    registry.client.set_registered_model_alias(CHAIN, CHAMPION, version.version)
    note(registry, version, f"became champion {why}")
    settle(registry)


def _tag(registry: Registry, version: ModelVersion, key: str, value: str) -> None:
    registry.client.set_model_version_tag(CHAIN, version.version, key, value)


def _now() -> str:
    return datetime.now(UTC).isoformat()
