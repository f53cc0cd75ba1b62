"""The Prefect flow: a task for each stage of dvc.yaml, then push, publish, drift, promote and report."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import TaskRunFilter
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.states import Completed, Crashed

from claimline.errors import TransientError, explained
from claimline.flows.lineage_events import Events
from claimline.flows.notifications import accounted
from claimline.flows.planning import Plan
from claimline.flows.process.servers import making_database
from claimline.flows.process.worker import Worker
from claimline.flows.steps import Run
from claimline.registry.connection import Registry
from claimline.registry.publishing import finish_interrupted
from claimline.system.atomic_files import write_if_changed
from claimline.tasks.support.code import STORE


def run_pipeline(plan: Plan, registry: Registry, worker: Worker) -> Run:
    @flow(name="claimline")
    def pipeline() -> None:
        with accounted(plan.workspace) as runs:
            runs.append(run)
            carry_out(run, worker)

    run = Run(plan, registry)
    with making_database(plan.workspace):
        require_prefect()
    pipeline()
    return run


def require_prefect() -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise TransientError("The Prefect server does not answer. Start it, or unset PREFECT_API_URL.")


def open_registry(named: str | None, workspace: Path) -> Registry:
    registry = Registry.open(named, workspace, create=True)
    with registry.explained():
        finish_interrupted(registry)
    return registry


def carry_out(run: Run, worker: Worker, delays: Sequence[float] = ()) -> None:
    """Within a flow, and holding the workspace."""
    run.flow_run = flow_run.id
    _end_interrupted(run.workspace, flow_run.id)
    events, states = Events(run.workspace, flow_run.id), dict[str, Any]()
    with events.around():
        for step in run.plan.steps:
            parents = [states[parent] for parent in step.node.parents]
            states[step.node.name] = as_task(step.node.name, partial(run.stage, step, events, worker), delays, parents)
        worker.end()
        if run.plan.publishes:
            last = list(states.values())
            for name, work in run.closing_steps().items():
                last = [as_task(name, work, delays, last)]


def as_task(name: str, work: Callable[[], bool], delays: Sequence[float], parents: Sequence[Any] = ()) -> Any:
    """A transient fault is tried again after each of the delays. A task with nothing to do ends as Cached."""

    # Prefect gets no arguments to record, since a registry's address may hold a password.
    def attempt() -> Any:
        with explained():
            return None if work() else Completed(name="Cached")

    def is_transient(_: Any, __: Any, state: Any) -> bool:
        if transient := isinstance(fault := state.result(raise_on_failure=False), TransientError):
            print(f"Warning: {fault}", file=sys.stderr)
        return transient

    retries = {"retries": len(delays), "retry_delay_seconds": list(delays), "retry_condition_fn": is_transient}
    prefect_task = task(attempt, name=name, cache_policy=NO_CACHE, **(retries if delays else {}))
    state = prefect_task(wait_for=list(parents), return_state=True)
    if not state.is_completed():
        state.result()
    return state


def _end_interrupted(workspace: Path, run_id: str) -> None:
    """Prefect would show a killed run as running for ever."""
    file = workspace / STORE / "flow-run"
    last, _, place = (file.read_text() if file.is_file() else "").partition(" ")
    if place == str(workspace) and last != run_id:
        crashed = partial(Crashed, message="It was killed. The next run took up its work.")
        with suppress(ObjectNotFound, httpx.HTTPError), get_client(sync_client=True) as client:
            if not client.read_flow_run(last).state.is_final():
                client.set_flow_run_state(last, crashed(), force=True)
                for each in client.read_task_runs(task_run_filter=TaskRunFilter(flow_run_id={"any_": [last]})):
                    if not each.state.is_final():
                        client.set_task_run_state(each.id, crashed(), force=True)
    write_if_changed(file, f"{run_id} {workspace}")
