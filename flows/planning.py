"""What a run would do, and whether it can start."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimline.errors import InputError
from claimline.flows.graph import Node, read_graph, reasons_to_run
from claimline.flows.workspace import refresh, source_folders
from claimline.inference.hub import fetch
from claimline.inference.llm_settings import LlmSettings, key_variable_of
from claimline.params import Params
from claimline.parsing.allennlp_environment import worker_python
from claimline.sources.presence import require_sources
from claimline.tasks.code import in_study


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
    require_sources(folders, trains_nli=params.train_nli.pairs > 0)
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
    """Before any stage, so that a model or a server which cannot be had does not end a run after an hour."""
    params = plan.params
    uses = [(step.node.name, role) for step in plan.steps if step.may_run for role in step.node.pretrained]
    for role in dict.fromkeys(role for stage, role in uses if _is_used(params, stage, role)):
        name, backend = getattr(params.models, role), getattr(params, role, None)
        if isinstance(backend, LlmSettings) and backend.served:
            from claimline.inference.runtime import Runtime
            from claimline.inference.served_llm import ServedLlm

            ServedLlm(name, backend, Runtime(), key_variable_of(role)).require_server()
        else:
            fetch(name, f"models.{role}", plan.workspace)
    if params.train_tagger.backend == "allennlp":
        _require_allennlp(plan)


def _require_allennlp(plan: Plan) -> None:
    from claimline.parsing.archives import fetch_archives

    stages = {step.node.name for step in plan.steps if step.may_run}
    parsing = {"train_tagger", "tag_roles", "study_editors"}
    if stages & (parsing | ({"edit", "bundle"} if plan.params.edit.masker == "paper" else set())):
        worker_python()
    if "train_tagger" in stages:
        fetch_archives(plan.params.train_tagger, plan.workspace)


def _is_used(params: Params, stage: str, role: str) -> bool:
    """A stage depends on every model that some setting would make it use."""
    towers, checker = params.train_retriever.tunes == "towers", params.train_checker
    used = {
        "claim_tower": towers,
        "sentence_tower": towers,
        "llm": params.argue.arguer == "llm" or in_study(stage),
        "larger_llm": params.models.larger_llm is not None and stage in ("study_argue", "study_baselines"),
        "checker": checker.kind != "pooled" or checker.wording_layers > 0,
    }
    return used.get(role, True)
