"""Free the space of old versions, and of what caches hold for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities.model_registry import ModelVersion

from claimline.checking.manifest import CHAIN
from claimline.flows.dvc.graph import locked_stages, parse_lock
from claimline.flows.dvc.objects import Entry, Objects, outputs_in, sources_in
from claimline.registry.connection import Registry
from claimline.registry.pruning import prunable, prune, size_of
from claimline.registry.records import stored
from claimline.registry.versions import PRUNED, download_folder, local_path, location_of, stored_files, versions_of
from claimline.system.atomic_files import remove
from claimline.system.shared_files import SharedFiles, Space, files_in, link
from claimline.tasks.support.code import GRAPHS, STORE


@dataclass(frozen=True)
class Freed:
    what: str
    bytes: int


def clean_caches(workspace: Path, *, keep_calls: bool, dry: bool) -> list[Freed]:
    folders = {"checkpoints": "checkpoints"} | ({} if keep_calls else {"cached model calls": "cache"})
    freed = [Freed(what, Space().freed_by(files_in(workspace / STORE / name))) for what, name in folders.items()]
    if not dry:
        for name in folders.values():
            remove(workspace / STORE / name)
    return freed


def clean_versions(workspace: Path, registry: Registry, *, dry: bool) -> list[Freed]:
    """All is counted before anything goes, since a shared file is freed only with the last of its links."""
    old, space, freed = prunable(registry), Space(), []
    with Objects.of(workspace) as objects:
        outputs, stores = objects.old_outputs(_needed(workspace, registry, old)), objects.stores()
    going = set(outputs)
    for version in old:
        folder = local_path(location_of(registry, version))
        going.update(files := files_in(folder or download_folder(registry, version)))
        size = space.freed_by(files) + (0 if folder else size_of(registry, version))
        freed.append(Freed(f"{version.name}/{version.version}", size))
    freed.append(Freed("old outputs in DVC's cache", space.freed_by(outputs)))
    # An earlier release stored whole copies, and copying a workspace makes them again.
    staying = (file for file in (*stored_files(registry), *files_in(*stores)) if file not in going)
    repeats = list(SharedFiles().repeats(staying))
    sizes = [space.freed_by([file]) for _, file in repeats]
    if not dry:
        for version in old:
            prune(registry, version)
            remove(download_folder(registry, version))
        for path in outputs:
            remove(path)
        sizes = [size * link(twin, file) for size, (twin, file) in zip(sizes, repeats, strict=True)]
    return [*freed, Freed("copies of the same weights", sum(sizes))]


def _needed(workspace: Path, registry: Registry, old: Sequence[ModelVersion]) -> list[Entry]:
    current = {name: stage for graph in GRAPHS for name, stage in locked_stages(workspace, graph).items()}
    needed = [*outputs_in(current), *sources_in(current)]
    going = {version.version for version in old if version.name == CHAIN}
    for version in versions_of(registry, CHAIN):
        if lock := stored(registry, version, "dvc.lock"):
            # Every version keeps its sources, from which it can be trained again.
            needed += sources_in(parse_lock(lock))
            if PRUNED not in version.tags and version.version not in going:
                needed += outputs_in(parse_lock(lock))
    return needed
