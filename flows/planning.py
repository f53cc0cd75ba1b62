"""What a run would do, and whether it can start."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimline.config.params import Params
from claimline.corpora.support.catalogue import require_sources
from claimline.errors import InputError
from claimline.flows.dvc.graph import NEVER_RAN, Node, read_graph, reasons_to_run
from claimline.flows.dvc.objects import Objects
from claimline.flows.listeners import require_extras
from claimline.flows.workspace.files import refresh, source_folders
from claimline.inference.llm.settings import LlmSettings, key_variable_of
from claimline.inference.models.hub import fetch
from claimline.methods.editing.parsing.allennlp_environment import worker_python
from claimline.tasks.support.code import DASK_VARIABLE, in_study


@dataclass(frozen=True)
class Step:
    node: Node
    reasons: list[str]
    after: list[str]
    """Parents that may run. The stage then runs only if their outputs change."""

    @property
    def may_run(self) -> bool:
        return bool(self.reasons or self.after)

    @property
    def must_run(self) -> bool:
        """Whatever its parents write, so DVC need not be asked again."""
        return self.reasons == [NEVER_RAN]


@dataclass(frozen=True)
class Plan:
    workspace: Path
    params: Params
    steps: list[Step]
    publishes: bool
    params_file: bytes
    """As it was at the start, since it may be edited while the run lasts."""

    @property
    def may_run(self) -> list[str]:
        return [step.node.name for step in self.steps if step.may_run]


def make_plan(workspace: Path, targets: Sequence[str]) -> Plan:
    params = refresh(workspace)
    folders = source_folders(workspace, params)
    require_sources(folders, trains_nli=params.train_nli.pairs > 0, barred=params.barred)
    for name, folder in folders.items():
        if not folder.is_dir():
            raise InputError(
                f"{folder} is missing. Make the folder, even empty, or correct sources.{name} in params.yaml."
            )
    steps: dict[str, Step] = {}
    nodes = read_graph(workspace, targets)
    if params.terms.commercial and any(in_study(node.name) for node in nodes):
        raise InputError("The study reads corpora that terms.commercial rules out. Run it in another workspace.")
    reasons = reasons_to_run(workspace, [node.name for node in nodes])
    for node in nodes:
        after = [parent for parent in node.parents if steps[parent].may_run]
        steps[node.name] = Step(node, reasons[node.name], after)
    return Plan(workspace, params, list(steps.values()), not targets, (workspace / "params.yaml").read_bytes())


def fetch_models(plan: Plan) -> None:
    """Before any stage, so that a model or a server which cannot be had does not end a run after an hour."""
    params = plan.params
    require_extras()
    if plan.publishes:
        with Objects.of(plan.workspace) as objects:
            objects.require_extra()
    for role in roles_used(params, [step for step in plan.steps if step.may_run]):
        name = getattr(params.models, role)
        if is_served(params, role):
            from claimline.inference.llm.served import ServedLlm
            from claimline.inference.runtime import Runtime

            ServedLlm(name, getattr(params, role), Runtime(), key_variable_of(role)).require_server()
        else:
            fetch(name, f"models.{role}", plan.workspace)
    if params.train_tagger.backend == "allennlp":
        _require_allennlp(plan)
    if (scheduler := os.environ.get(DASK_VARIABLE)) and plan.may_run:
        from claimline.inference.sharding import connect

        connect(scheduler)


def roles_used(params: Params, steps: Sequence[Step]) -> list[str]:
    """The keys under `models`."""
    uses = [(step.node.name, role) for step in steps for role in step.node.pretrained]
    return list(dict.fromkeys(role for stage, role in uses if _is_used(params, stage, role)))


def is_served(params: Params, role: str) -> bool:
    backend = getattr(params, role, None)
    return isinstance(backend, LlmSettings) and backend.served


def _require_allennlp(plan: Plan) -> None:
    from claimline.methods.editing.parsing.archives import fetch_archives

    stages = set(plan.may_run)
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
        "second_reader": params.models.second_reader is not None,
        "larger_llm": params.models.larger_llm is not None and stage in ("study_argue", "study_baselines"),
        "checker": checker.kind != "pooled" or checker.wording_layers > 0,
    }
    return used.get(role, True)
