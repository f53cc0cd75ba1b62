"""DVC's cache and remote. Besides the stages' outputs, they keep the source files that lie in the workspace."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException
from dvc_data.hashfile.build import build
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.transfer import transfer
from ruamel.yaml import YAML

from claimline.errors import ClaimlineError, TransientError, is_full_disk
from claimline.flows.dvc.graph import open_repo
from claimline.system.extras import require_extra
from claimline.tasks.support.code import STORE

_UNREACHABLE = ("could not connect", "connection", "timed out", "timeout", "slowdown", "serviceunavailable")


@dataclass(frozen=True)
class Entry:
    """A file or a folder in dvc.lock. A folder's md5 ends in `.dir`, and names the list of its files."""

    path: str
    md5: str


def outputs_in(stages: Mapping[str, Any]) -> list[Entry]:
    return [Entry(out["path"], out["md5"]) for stage in stages.values() for out in stage.get("outs", ())]


def sources_in(stages: Mapping[str, Any]) -> list[Entry]:
    """The inputs that no stage makes."""
    made = [STORE.as_posix(), *(entry.path for entry in outputs_in(stages))]
    read = dict.fromkeys(Entry(dep["path"], dep["md5"]) for stage in stages.values() for dep in stage["deps"])
    return [entry for entry in read if not any(Path(entry.path).is_relative_to(output) for output in made)]


def md5_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


class Objects:
    def __init__(self, workspace: Path, repo: Any) -> None:
        self.workspace, self._repo, self._cache = workspace, repo, repo.cache.local

    @classmethod
    @contextmanager
    def of(cls, workspace: Path) -> Iterator["Objects"]:
        with open_repo(workspace) as repo:
            yield cls(workspace, repo)

    @property
    def has_remote(self) -> bool:
        return bool(self._repo.config["core"].get("remote"))

    @property
    def _remote_url(self) -> str | None:
        config = self._repo.config
        return config["remote"].get(config["core"].get("remote", "").lower(), {}).get("url")

    def require_extra(self) -> None:
        if str(self._remote_url).startswith("s3://"):
            require_extra("s3")

    def places(self) -> list[Path] | None:
        """DVC's settings, its cache and its default remote. None if that remote is not a folder."""
        places = [*self._repo.config.files.values(), self._cache.path]
        if self.has_remote:
            if (url := self._remote_url) is None or "://" in url:
                return None
            places.append(url)
        return list(map(Path, places))

    def stores(self) -> list[Path]:
        """The cache, if the registry may link to its files: no other workspace uses it, and no output links to it."""
        copies = set(self._cache.cache_types) <= {"reflink", "copy"}
        return [Path(self._cache.path)] if copies and self._is_private else []

    @property
    def _is_private(self) -> bool:
        return Path(self._cache.path).resolve().is_relative_to(self.workspace)

    def is_inside(self, entry: Entry) -> bool:
        """A corpus that lies elsewhere is its owner's: it is neither copied nor written to."""
        return (self.workspace / entry.path).resolve().is_relative_to(self.workspace)

    def path(self, md5: str) -> Path:
        return Path(self._cache.oid_to_path(md5))

    def files(self, entry: Entry) -> dict[Path, str] | None:
        """The md5 of each file, by its path in the workspace. None if the list is not in the cache."""
        if not entry.md5.endswith(".dir"):
            return {Path(entry.path): entry.md5}
        if not self._is_sound(entry.md5):
            return None
        listed = json.loads(self.path(entry.md5).read_bytes())
        return {Path(entry.path, each["relpath"]): each["md5"] for each in listed}

    def present(self, path: str) -> tuple[str, dict[str, str]]:
        """A folder's md5 as it is now, and its files'."""
        tree = self._build(path, dry_run=True)[2]
        return tree.oid, {"/".join(key): hashed.value for key, _, hashed in tree}

    def keep(self, sources: Iterable[Entry]) -> bool:
        """Whether all are kept. One that has changed since it was read cannot be."""
        inside = list(filter(self.is_inside, sources))
        for entry in inside:
            if not self.path(entry.md5).is_file():
                staging, _, built = self._build(entry.path)
                transfer(staging, self._cache, {built.hash_info}, shallow=False, hardlink=False)
        return all(self.path(entry.md5).is_file() for entry in inside)

    def is_whole(self, entry: Entry) -> bool:
        """Reads every file, since DVC trusts its cache. A damaged one is removed, so that it can be written again."""
        files = self.files(entry)
        return files is not None and sum(not self._is_sound(md5) for md5 in set(files.values())) == 0

    def push(self, entries: Iterable[Entry]) -> None:
        self._exchange(self._repo.cloud.push, self.used_by(entries))

    def fetch(self, entries: list[Entry]) -> None:
        """A folder's list first, since it names the rest."""
        self._exchange(self._repo.cloud.pull, {entry.md5 for entry in entries})
        self._exchange(self._repo.cloud.pull, self.used_by(entries))

    def used_by(self, entries: Iterable[Entry]) -> set[str]:
        return {md5 for entry in entries for md5 in (entry.md5, *(self.files(entry) or {}).values())}

    def old_outputs(self, needed: Iterable[Entry]) -> list[Path]:
        """Of Claimline's own stages, as DVC's run cache lists them. None in a cache that other workspaces may share."""
        if not self._is_private:
            return []
        runs = (YAML(typ="safe").load(path) for path in Path(self._repo.stage_cache.cache_dir).glob("*/*/[!.]*"))
        made = outputs_in(
            {str(at): run for at, run in enumerate(runs) if "claimline.tasks" in str(run and run.get("cmd"))}
        )
        return [path for path in map(self.path, self.used_by(set(made)) - self.used_by(needed)) if path.is_file()]

    def _is_sound(self, md5: str) -> bool:
        path = self.path(md5)
        if path.is_file() and md5_of(path) != md5.removesuffix(".dir"):
            path.unlink()
        return path.is_file()

    def _build(self, path: str, *, dry_run: bool = False) -> Any:
        place = str(self.workspace / path)
        return build(self._cache, place, self._repo.fs, "md5", dry_run=dry_run, ignore=self._repo.dvcignore)

    def _exchange(self, move: Any, md5s: set[str]) -> None:
        self.require_extra()
        remedy = "Check it with `dvc status --cloud` in the workspace, and run again."
        try:
            failed = move([HashInfo("md5", md5) for md5 in md5s])[1]
        except Exception as error:  # each kind of remote has its client's errors
            if is_full_disk(error):
                raise
            cause = re.sub(r"(?<=://)\S*@|\?\S+", "", str(error).strip() or type(error).__name__).splitlines()[0][:200]
            transient = not isinstance(error, DvcException) and any(word in cause.lower() for word in _UNREACHABLE)
            raise (TransientError if transient else ClaimlineError)(
                f"The DVC remote cannot be used: {cause}\n{remedy}"
            ) from None
        if failed:
            raise TransientError(f"{len(failed):,} files did not pass between the cache and the DVC remote. {remedy}")
