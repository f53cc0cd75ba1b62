"""What DVC knows of a workspace: the stages, what is stale, and the digests of their inputs."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

import networkx as nx
from dvc.exceptions import DvcException
from dvc.repo import Repo, lock_repo
from ruamel.yaml import YAML

from claimline.errors import ClaimlineError, InputError
from claimline.tasks.support.code import GRAPHS, STORE, STUDY, graph_file, in_study

NEVER_RAN = "it has not run yet"


@dataclass(frozen=True)
class Node:
    name: str
    description: str
    parents: list[str]
    pretrained: list[str]
    """The keys under `models` that the stage uses."""


def read_graph(workspace: Path, targets: Sequence[str] = ()) -> list[Node]:
    """The targets and all that they need, or all of dvc.yaml, in the files' order as far as the edges allow."""
    with open_repo(workspace) as repo:
        named = ((getattr(stage, "name", ""), stage) for stage in repo.index.stages)
        stages = {name: stage for name, stage in named if stage.path == str(workspace / graph_file(name))}
        edges = [(parent.name, child.name) for child, parent in repo.index.graph.edges if child in stages.values()]
    graph = nx.DiGraph()
    graph.add_nodes_from(stages)
    graph.add_edges_from(edges)
    groups = {STUDY: [name for name in stages if in_study(name)]}
    for target in targets:
        if target not in (known := [*stages, *groups]):
            close = get_close_matches(target, known, n=1)
            remedy = f"Did you mean {close[0]}?" if close else f"The stages are {', '.join(stages)}."
            raise InputError(f"There is no stage named {target}. {remedy}")
    ends = [name for target in targets for name in groups.get(target, [target])] or set(stages) - set(groups[STUDY])
    wanted = {name for end in ends for name in (end, *nx.ancestors(graph, end))}
    return [
        Node(name, stages[name].desc or "", list(graph.predecessors(name)), _pretrained(stages[name]))
        for name in nx.lexicographical_topological_sort(graph, key=sorted(stages, key=in_study).index)
        if name in wanted
    ]


def reasons_to_run(workspace: Path, names: Sequence[str]) -> dict[str, list[str]]:
    """Why each stage is stale, given its inputs as they are now. DVC says nothing of stale parents."""
    reasons = {name: [NEVER_RAN] for name in names}
    if locked := [name for name in names if locked_stage(workspace, name)]:
        # Not through `repo.status`, which reads the graph and the parameters again for each target.
        with open_repo(workspace) as repo, lock_repo(repo):
            first = str(workspace / graph_file(locked[0])), locked[0]
            for stage in repo.index.stages if len(locked) > 1 else [repo.stage.load_one(*first)]:
                if _is_among(stage, locked, workspace):
                    changes = [change for found in stage.status().values() for change in found]
                    reasons[stage.name] = [reason for change in changes for reason in _reasons(change, workspace)]
    return reasons


def input_digests(workspace: Path, name: str) -> dict[str, str]:
    """DVC's md5 of each input of the stage's last run, by its path."""
    deps = locked_stage(workspace, name)["deps"]
    return {dep["path"]: dep["md5"].removesuffix(".dir") for dep in deps if not Path(dep["path"]).is_relative_to(STORE)}


def locked_stage(workspace: Path, name: str) -> dict[str, Any]:
    return locked_stages(workspace, graph_file(name)).get(name, {})


def locked_stages(workspace: Path, graph: Path = GRAPHS[0]) -> dict[str, Any]:
    lock = workspace / graph.with_suffix(".lock")
    return parse_lock(lock.read_bytes()) if lock.is_file() else {}


@lru_cache(maxsize=4)
def parse_lock(content: bytes) -> dict[str, Any]:
    return YAML(typ="safe").load(content)["stages"]


def _is_among(stage: Any, names: Sequence[str], workspace: Path) -> bool:
    return getattr(stage, "name", None) in names and stage.path == str(workspace / graph_file(stage.name))


def _pretrained(stage: Any) -> list[str]:
    keys = [key for dependency in stage.params for key in dependency.params]
    return [key.removeprefix("models.") for key in keys if key.startswith("models.")]


def _reasons(change: str | dict[str, dict[str, Any]], workspace: Path) -> Iterator[str]:
    if isinstance(change, str):
        yield change
        return
    # DVC names a path from the current folder only when that is inside the workspace.
    base = Path.cwd() if Path.cwd().is_relative_to(workspace) else workspace
    for kind, paths in change.items():
        for path, state in paths.items():
            absolute = (base / path).resolve()
            relative = absolute.relative_to(workspace) if absolute.is_relative_to(workspace) else absolute
            if isinstance(state, dict):
                yield from (f"parameter {key} changed" for key in state)
            elif relative.is_relative_to(STORE):
                yield "its code or a library changed"
            else:
                role = "output" if kind == "changed outs" else "input"
                yield f"{role} {relative} {'changed' if state in ('modified', 'new') else 'is missing'}"


@contextmanager
def open_repo(workspace: Path, *, wait: bool = False) -> Iterator[Repo]:
    logging.getLogger("dvc").setLevel(logging.CRITICAL)
    try:
        with Repo(str(workspace), _wait_for_lock=wait) as repo:
            yield repo
    except DvcException as error:
        cause = str(error) or type(error).__name__
        raise ClaimlineError(f"DVC cannot read {workspace}: {cause}\nRun `dvc status` there for the details.") from None
