"""What a run would do, and whether it can start."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimline.errors import InputError
from claimline.flows.graph import Node, read_graph, reasons_to_run
from claimline.flows.workspace import refresh, source_folders
from claimline.inference.hub import fetch
from claimline.params import Params
from claimline.sources.presence import require_sources


@dataclass(frozen=True)
class Step:
    node: Node
    reasons: list[str]
    after: list[str]
    """Parents that may run. The stage then runs only if their outputs change."""

    @property
    def may_run(self) -> bool:
        return bool(self.reasons or self.after)


@dataclass(frozen=True)
class Plan:
    workspace: Path
    params: Params
    steps: list[Step]
    publishes: bool


def make_plan(workspace: Path, targets: Sequence[str]) -> Plan:
    params = refresh(workspace)
    folders = source_folders(workspace, params)
    require_sources(folders)
    for name, folder in folders.items():
        if not folder.is_dir():
            raise InputError(
                f"{folder} is missing. Make the folder, even empty, or correct sources.{name} in params.yaml."
            )
    steps: dict[str, Step] = {}
    for node in read_graph(workspace, targets):
        after = [parent for parent in node.parents if steps[parent].may_run]
        steps[node.name] = Step(node, reasons_to_run(workspace, node.name), after)
    return Plan(workspace, params, list(steps.values()), publishes=not targets)


def fetch_models(plan: Plan) -> None:
    """Before any stage, so that a model which cannot be had does not end a run after an hour."""
    for role in dict.fromkeys(role for step in plan.steps if step.may_run for role in step.node.pretrained):
        fetch(getattr(plan.params.models, role), f"models.{role}", plan.workspace)
