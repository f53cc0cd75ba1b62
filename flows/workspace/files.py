"""Make a workspace, and bring one up to date with the installed code."""

import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from claimline.config.params import Params, profile_values
from claimline.config.params_file import render_params, update_params
from claimline.corpora.incoming.ledger import INCOMING, PASSED_OVER, Ledger
from claimline.corpora.support.catalogue import (
    CORPORA,
    SAMPLE,
    SAMPLE_FOLDER,
    SOURCES_FOLDER,
    default_folder,
    require_sources,
)
from claimline.errors import InputError
from claimline.system.atomic_files import remove, replacing, write_if_changed
from claimline.system.digests import file_digest
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support.code import GRAPHS, STORE, write_fingerprints
from claimline.text.yaml import read_yaml

_TEMPLATE = PACKAGE / "resources/workspace"
_UNFINISHED = ".claimline-init-"
_FILES = {
    ".dvc/config": "[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvcignore": "/mlartifacts/\n/set-aside/\n"
    + "".join(f"/{INCOMING.as_posix()}/**/{pattern}\n" for pattern in PASSED_OVER),
    ".gitignore": "/.claimline/\n/data/\n/models/\n/reports/\n/reviews/\n/set-aside/\n/mlflow.db*\n/mlartifacts/\n"
    "*.old\n",
}


def create_workspace(folder: Path, profile: str, data: Path | None) -> Params:
    """The folder gets its files only when all are ready, downloads included."""
    folder = folder.resolve()
    for unfinished in folder.glob(f"{_UNFINISHED}*"):
        remove(unfinished)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not an empty folder. Name a new one.")
    values = profile_values(profile)
    if data is not None:
        if profile == "sample":
            raise InputError("The sample profile reads only the bundled data. Add --profile cpu to use --data.")
        if not data.is_dir():
            raise InputError(f"{data} is not a folder. --data names one that holds {', '.join(CORPORA)}.")
        require_sources({name: data / name for name in CORPORA})
        # The paper's protocol knows only WatClaimCheck, so there MultiFC stands in and is not added.
        spare = {"multifc"} if profile == "paper" and CORPORA["watclaimcheck"].is_in(data / "watclaimcheck") else set()
        found = (name for name in CORPORA if (data / name).is_dir() and name not in spare)
        values["sources"] |= {name: str(data.resolve() / name) for name in found}
    params = Params.model_validate(values)
    with _filling(folder) as partial:
        for name, text in (_FILES | {"params.yaml": render_params(params)}).items():
            write_if_changed(partial / name, text)
        if profile == "sample":
            shutil.copytree(SAMPLE, partial / SAMPLE_FOLDER, copy_function=shutil.copyfile)
        _make_source_folders(partial, params)
        refresh(partial)
        if profile != "sample" and data is None:
            from claimline.corpora.support.downloads import download_public

            download_public(partial / SOURCES_FOLDER)
    return params


def refresh(workspace: Path) -> Params:
    """Check and upgrade the parameters, note new batches, take up a new graph, and record the code's fingerprints."""
    known = read_yaml(workspace / "params.yaml").get("sources") or ()
    params = update_params(workspace / "params.yaml")
    _make_source_folders(workspace, params, known)
    (workspace / INCOMING).mkdir(parents=True, exist_ok=True)
    Ledger.read(workspace).with_arrivals(workspace / INCOMING).write(workspace)
    for name in GRAPHS:
        _take_up(workspace, name)
        write_fingerprints(workspace, read_yaml(workspace / name).get("stages") or {})
    return params


def source_folders(workspace: Path, params: Params) -> dict[str, Path]:
    return {name: workspace / folder for name, folder in params.sources}


def _take_up(workspace: Path, name: Path) -> None:
    graph, ours, record = (
        workspace / name,
        _TEMPLATE / name,
        workspace / STORE / "-".join(["graph", *name.parent.parts]),
    )
    given = record.read_text() if record.is_file() else None
    if not graph.is_file() or given != file_digest(ours):
        if graph.is_file() and file_digest(graph) not in (given, file_digest(ours)):
            kept = graph.replace(graph.with_name(f"dvc.yaml.{file_digest(graph)[:8]}.old"))
            print(f"{name} differed from this Claimline's graph. Yours is kept as {kept.name}.", file=sys.stderr)
        write_if_changed(graph, ours.read_bytes().decode())
        write_if_changed(record, file_digest(ours))


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """A folder that exists is filled and not replaced, since it may be a mount point or a shell's current folder."""
    if not folder.exists():
        with replacing(folder) as partial:
            yield partial
        return
    with TemporaryDirectory(prefix=_UNFINISHED, dir=folder) as inside:
        yield Path(inside)
        for path in Path(inside).iterdir():
            path.rename(folder / path.name)


def _make_source_folders(workspace: Path, params: Params, known: Collection[str] = ()) -> None:
    """DVC needs a folder for every corpus, so that one put there later is noticed. A `known` one has had its folder."""
    for name, folder in params.sources:
        if name in known or (workspace / folder).exists():
            continue
        if folder == default_folder(name, sample=False):
            corpus = CORPORA[name]
            write_if_changed(workspace / folder / "README.txt", f"{corpus.title} goes here.\n{corpus.obtain}\n")
        elif folder == default_folder(name, sample=True):
            with replacing(workspace / folder) as partial:
                shutil.copytree(SAMPLE / name, partial, copy_function=shutil.copyfile)
