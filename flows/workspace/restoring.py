"""Bring a workspace back to the inputs of a version. What stands in their place is set aside, never deleted."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from claimline.errors import ClaimlineError
from claimline.flows.dvc.graph import parse_lock
from claimline.flows.dvc.objects import Entry, Objects, md5_of, outputs_in, sources_in
from claimline.system.atomic_files import remove, replacing

SET_ASIDE = Path("set-aside")


@dataclass(frozen=True)
class Restoration:
    files: int
    """Those that were written."""
    set_aside: str | None
    """The folder that holds what was there."""
    changed_elsewhere: list[str]
    """Corpora outside the workspace that are no longer as they were."""
    not_kept: list[str]
    """Outputs that a run must make again."""


def restore(workspace: Path, lock: bytes, params: bytes) -> Restoration:
    stages = parse_lock(lock)
    aside = workspace / SET_ASIDE / f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    with Objects.of(workspace) as objects:
        sources = list(filter(objects.is_inside, sources_in(stages)))
        outputs = list(filter(objects.is_inside, outputs_in(stages)))
        lacking = [entry for entry in (*sources, *outputs) if not objects.is_whole(entry)]
        if lacking and objects.has_remote:
            objects.fetch(lacking)
            lacking = [entry for entry in lacking if not objects.is_whole(entry)]
        if lost := [source.path for source in sources if source in lacking and not _is_unchanged(objects, source)]:
            raise ClaimlineError(
                f"DVC's cache lacks this version's {', '.join(lost)}, so nothing was restored.\n"
                "Name the remote that it was pushed to, with `dvc remote add --default NAME URL`, and try again."
            )
        written = sum(_put(objects, entry, aside) for entry in sources if entry not in lacking)
        written += sum(_put(objects, entry, None) for entry in outputs if entry not in lacking)
        elsewhere = [
            source.path for source in sources_in(stages) if source not in sources and not _is_unchanged(objects, source)
        ]
    for name, content in {"params.yaml": params, "dvc.lock": lock}.items():
        if not (workspace / name).is_file() or (workspace / name).read_bytes() != content:
            _clear(workspace, Path(name), aside if name == "params.yaml" else None)
            with replacing(workspace / name) as partial:
                partial.write_bytes(content)
            written += 1
    not_kept = [entry.path for entry in outputs if entry in lacking]
    return Restoration(written, str(aside) if aside.exists() else None, elsewhere, not_kept)


def _is_unchanged(objects: Objects, entry: Entry) -> bool:
    path = objects.workspace / entry.path
    return path.exists() and (objects.present(entry.path)[0] if path.is_dir() else md5_of(path)) == entry.md5


def _put(objects: Objects, entry: Entry, aside: Path | None) -> int:
    workspace, wanted = objects.workspace, objects.files(entry) or {}
    place = workspace / entry.path
    for path in [place, *place.rglob("*")]:
        if path.is_file() and wanted.get(name := path.relative_to(workspace)) != md5_of(path):
            _clear(workspace, name, aside)
    if entry.md5.endswith(".dir"):
        place.mkdir(parents=True, exist_ok=True)
    missing = {name: md5 for name, md5 in wanted.items() if not (workspace / name).is_file()}
    for name, md5 in missing.items():
        if not (workspace / name).resolve().is_relative_to(place.resolve()):
            raise ClaimlineError(f"The list of {entry.path} names a file outside it. Check who writes to the remote.")
        with replacing(workspace / name) as partial:
            shutil.copyfile(objects.path(md5), partial)
    return len(missing)


def _clear(workspace: Path, name: Path, aside: Path | None) -> None:
    if aside is None or not (workspace / name).exists():
        remove(workspace / name)
    else:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(workspace / name, aside / name)
