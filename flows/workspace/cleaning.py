"""Free the space of old versions, and of what caches hold for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from claimline.checking.manifest import CHAIN
from claimline.flows.dvc.graph import locked_stages, parse_lock
from claimline.flows.dvc.objects import Objects, outputs_in, sources_in
from claimline.registry.connection import Registry
from claimline.registry.pruning import prunable, prune, size_of
from claimline.registry.records import stored
from claimline.registry.versions import PRUNED, download_folder, versions_of
from claimline.system.atomic_files import remove
from claimline.tasks.support.code import GRAPHS, STORE


@dataclass(frozen=True)
class Freed:
    what: str
    bytes: int


def clean_caches(workspace: Path, *, keep_calls: bool, dry: bool) -> list[Freed]:
    folders = {"checkpoints": "checkpoints"} | ({} if keep_calls else {"cached model calls": "cache"})
    return [_free(what, [workspace / STORE / name], dry=dry) for what, name in folders.items()]


def clean_versions(workspace: Path, registry: Registry, *, dry: bool) -> list[Freed]:
    freed = []
    old = prunable(registry)
    for version in old:
        freed.append(Freed(f"{version.name}/{version.version}", size_of(registry, version)))
        if not dry:
            prune(registry, version)
            remove(download_folder(registry, version))

    current = {name: stage for graph in GRAPHS for name, stage in locked_stages(workspace, graph).items()}
    needed = [*outputs_in(current), *sources_in(current)]
    for version in versions_of(registry, CHAIN):
        if lock := stored(registry, version, "dvc.lock"):
            # Every version keeps its sources, from which it can be trained again.
            needed += sources_in(parse_lock(lock))
            if PRUNED not in version.tags and (CHAIN, version.version) not in [
                (pruned.name, pruned.version) for pruned in old
            ]:
                needed += outputs_in(parse_lock(lock))
    with Objects.of(workspace) as objects:
        return [*freed, _free("old outputs in DVC's cache", objects.old_outputs(needed), dry=dry)]


def _free(what: str, paths: Iterable[Path], *, dry: bool) -> Freed:
    size = 0
    for path in paths:
        size += sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
        if not dry:
            remove(path)
    return Freed(what, size)
