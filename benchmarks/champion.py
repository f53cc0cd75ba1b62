"""Where a workspace's champion keeps its models and its code."""

from pathlib import Path
from typing import NamedTuple

from claimline.checking.manifest import Manifest
from claimline.errors import InputError


class Champion(NamedTuple):
    manifest_file: Path
    version: str

    @property
    def manifest(self) -> Manifest:
        return Manifest.read(self.manifest_file)

    @property
    def name(self) -> str:
        return self.manifest.label(self.version)

    @property
    def code(self) -> Path:
        return self.manifest_file.parents[1] / "code"

    def folder(self, role: str) -> Path:
        return self.manifest_file.with_name(role)


def champion_in(workspace: Path) -> Champion:
    # MLflow takes seconds to import.
    from claimline.registry.connection import Registry
    from claimline.registry.versions import CHAMPION, find_version, manifest_of

    registry = Registry.open(None, workspace)
    with registry.explained():
        version = find_version(registry, CHAMPION)
        champion = Champion(manifest_of(registry, version), str(version.version))
    if "reader" not in champion.manifest.folders:
        raise InputError(f"{champion.name} is too old to have a reader. Train a new version with `claimline run`.")
    return champion
