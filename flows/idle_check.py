"""After a run, find out whether the next would have nothing to do, and leave a stamp if so."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from claimline.config.defaults import RECORD
from claimline.errors import ClaimlineError
from claimline.flows.dvc.graph import locked_stages
from claimline.flows.dvc.objects import Objects
from claimline.flows.listeners import has_listeners
from claimline.flows.planning import make_plan
from claimline.flows.steps import Run
from claimline.flows.summary import summary_of
from claimline.flows.workspace.files import source_folders
from claimline.flows.workspace.stamp import Stamp
from claimline.system.file_signatures import outwait, signature_of
from claimline.tasks.support.code import GRAPHS, STORE, model_folders

_IN_WORKSPACE: tuple[str | Path, ...] = (
    *("params.yaml", RECORD, ".dvcignore", "data", "models", "reports"),
    *GRAPHS,
    *(graph.with_suffix(".lock") for graph in GRAPHS),
    *(STORE / name for name in ("code", "graph", "graph-study", "flow-run")),
)


def leave_stamp(run: Run, targets: Sequence[str], call: str) -> None:
    """Rehearses the next run between two looks at the files, since any of them may have changed during this one."""
    # The run has succeeded. Whatever goes wrong here, the next one meets and reports.
    with suppress(ClaimlineError, OSError):
        if has_listeners() or (paths := _watched(run)) is None:
            return
        before = signature_of(paths)
        if not outwait(before):
            return
        plan = make_plan(run.workspace, targets)
        if plan.params != run.plan.params or plan.may_run:
            return
        idle = Run(plan, run.registry, run.flow_run, training_runs=run.training_runs)
        if plan.publishes:
            for work in idle.closing_steps().values():
                work()
        summary = summary_of(idle)
        if signature_of(paths) == before and _watched(run) == paths:
            Stamp(call, paths, before.digest, summary, str(run.registry)).write(run.workspace)


def _watched(run: Run) -> list[str] | None:
    """All that a run reads or writes. None if a server holds some of it, which may change unseen."""
    with Objects.of(run.workspace) as objects:
        of_dvc, of_registry = objects.places(), run.registry.places()
    if of_dvc is None or of_registry is None:
        return None
    stages = [stage for graph in GRAPHS for stage in locked_stages(run.workspace, graph).values()]
    declared = [entry["path"] for stage in stages for entry in (*stage["deps"], *stage.get("outs", ()))]
    sources = [*source_folders(run.workspace, run.plan.params).values(), *model_folders(run.workspace).values()]
    paths = {run.workspace / path for path in (*_IN_WORKSPACE, *declared, *sources, *of_dvc, *of_registry)}
    return sorted(str(path) for path in paths if not _is_covered(path, paths))


def _is_covered(path: Path, paths: set[Path]) -> bool:
    return ".." not in path.parts and not paths.isdisjoint(path.parents)
