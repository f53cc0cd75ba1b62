"""Which MLflow registry to use, and what to say when it cannot be used."""

import os
import re
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from sqlalchemy.exc import SQLAlchemyError

from claimline.errors import FULL_DISK, ClaimlineError, InputError, TransientError, is_full_disk
from claimline.system.atomic_files import replacing
from claimline.system.digests import digest
from claimline.system.extras import require_extra_with

EXPERIMENT = "claimline"
OWNER = "workspace"

_SQLITE = "sqlite:///"
_TRANSIENT = re.compile(
    r"Max retries|[Cc]onnection (?:refused|reset|aborted)|closed the connection|timed out|is locked"
)
_ARTIFACTS = "mlartifacts"
_ARTIFACT_COLUMNS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
    "model_versions": "storage_location",
}


@dataclass(frozen=True)
class Registry:
    uri: str
    home: Path
    """Where artifacts go, unless a server keeps them."""
    workspace: Path

    @classmethod
    def open(cls, named: str | os.PathLike[str] | None, workspace: Path, *, create: bool = False) -> "Registry":
        address = os.fspath(named or os.environ.get("MLFLOW_TRACKING_URI") or workspace)
        if "://" in address and not address.startswith(_SQLITE):
            return cls(address, workspace.resolve(), workspace.resolve())
        database = Path(address.removeprefix(_SQLITE)).expanduser().resolve()
        if database.is_dir():
            database /= "mlflow.db"
        if not database.is_file() and re.match(r"[^/]*:.*@", address):
            raise InputError("The registry's address has no scheme. Begin it with one, such as https://.")
        if not database.is_file() and not (create and database.suffix and database.parent.is_dir()):
            raise InputError(
                f"There is no registry at {database}.\n"
                "Make one with `claimline run`, or name another workspace with -C, or a registry with --registry."
            )
        registry = cls(f"{_SQLITE}{database}", database.parent, workspace.resolve())
        with registry.explained():
            (_follow_move if database.is_file() else _create)(database)
        return registry

    def __str__(self) -> str:
        """The address without its credentials."""
        return re.sub(r"(?<=://).*@", "", self.uri).split("?")[0] if not self.uri.startswith(_SQLITE) else self.uri

    @property
    def is_served(self) -> bool:
        return self.uri.startswith(("http://", "https://"))

    def places(self) -> list[Path] | None:
        """Where all of it is stored. None if a server has it."""
        if not self.uri.startswith(_SQLITE):
            return None
        database = self.uri.removeprefix(_SQLITE)
        return [Path(database), Path(f"{database}-wal"), self.home / _ARTIFACTS]

    @cached_property
    def client(self) -> MlflowClient:
        try:
            return MlflowClient(self.uri, self.uri)
        except ModuleNotFoundError as error:
            require_extra_with(error.name)
            raise ClaimlineError(f"The registry at {self} needs the driver {error.name}. Install it.") from None

    def experiment(self) -> str:
        if found := self.client.get_experiment_by_name(EXPERIMENT):
            return found.experiment_id
        return self.client.create_experiment(EXPERIMENT, None if self.is_served else (self.home / _ARTIFACTS).as_uri())

    def start_run(self, name: str, **tags: str) -> str:
        return self.client.create_run(self.experiment(), run_name=name, tags=tags | {OWNER: self.owner}).info.run_id

    @property
    def owner(self) -> str:
        """Marks this workspace's runs, among those of others that share the registry."""
        return digest(socket.gethostname(), str(self.workspace))[:16]

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except ModuleNotFoundError as error:
            # MLflow imports the client of an artifact store when it first needs it.
            require_extra_with(error.name)
            raise
        except (MlflowException, SQLAlchemyError, sqlite3.Error) as error:
            if is_full_disk(error):
                raise ClaimlineError(FULL_DISK) from None
            cause = re.sub(r"(?<=://)\S*@", "", str(error)).strip().splitlines()[0]
            kind = TransientError if _TRANSIENT.search(cause) else ClaimlineError
            cause = "it does not answer" if "Max retries" in cause else cause[:300]
            raise kind(
                f"The registry at {self} cannot be used: {cause}\nCheck its address and that it is running."
            ) from None


def artifacts_at(registry: Registry, location: str) -> Any:
    """Not through the client, which remembers a run's place even after its workspace has moved."""
    return get_artifact_repository(location, tracking_uri=registry.uri)


def _create(database: Path) -> None:
    """Under another name, since MLflow cannot finish a database whose making was killed."""
    with replacing(database) as partial:
        client = MlflowClient(f"{_SQLITE}{partial}", f"{_SQLITE}{partial}")
        client.search_experiments()
        client.search_registered_models()


def _follow_move(database: Path) -> None:
    """MLflow stores absolute paths. When artifacts have moved or been copied with their database, point it at them."""
    artifacts = database.with_name(_ARTIFACTS)
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        if not connection.execute("select 1 from sqlite_master where name = 'experiments'").fetchone():
            return
        found = connection.execute("select artifact_location from experiments where name = ?", [EXPERIMENT]).fetchone()
        old, new = found[0] if found else "", artifacts.as_uri()
        if artifacts.is_dir() and old != new and old.startswith("file:") and old.endswith(f"/{_ARTIFACTS}"):
            for table, column in _ARTIFACT_COLUMNS.items():
                connection.execute(f"update {table} set {column} = replace({column}, ?, ?)", [old, new])
