"""The deployment that `claimline schedule` serves. Prefect starts each of its runs in a new process."""

import os
import socket
import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect import flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import EntrypointType
from prefect.runtime import deployment
from prefect.schedules import Cron
from prefect.states import Cancelled, Failed

from claimline.errors import ClaimlineError
from claimline.flows.notifications import accounted
from claimline.flows.outcome import outcome_lines
from claimline.flows.pipeline import as_task, carry_out, open_registry
from claimline.flows.planning import fetch_models, make_plan
from claimline.flows.process.orphans import tethered
from claimline.flows.process.worker import Worker
from claimline.flows.steps import Run
from claimline.flows.workspace.locking import exclusive
from claimline.system.digests import digest

RETRY_SECONDS = (30, 300, 1800)

# In the environment and not among the deployment's parameters, which anyone who reaches Prefect can change.
_WORKSPACE = "CLAIMLINE_SCHEDULED_WORKSPACE"


def serve(workspace: Path, name: str, cron: str, timezone: str) -> None:
    """The schedule stays on when this ends, so that a run which falls due meanwhile is made after a restart."""
    os.environ[_WORKSPACE] = str(workspace)
    retrain.serve(
        name,
        schedule=Cron(cron, timezone=timezone),
        description=f"Retrains the workspace {workspace.name} on {socket.gethostname()}.",
        limit=1,
        pause_on_shutdown=False,
        print_starting_message=False,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def deployment_name(workspace: Path) -> str:
    """Workspaces that share a Prefect server do not share a deployment."""
    return f"{''.join(filter(str.isalnum, workspace.name))}-{digest(str(workspace))[:6]}"


@flow(name="claimline")
def retrain() -> Any:
    workspace = Path(os.environ[_WORKSPACE])
    try:
        with ExitStack() as held, accounted(workspace) as runs:
            held.enter_context(exclusive(workspace, "schedule", wait=True))
            held.enter_context(tethered("run", workspace))
            _skip_others_due()

            def prepare() -> bool:
                fetch_models(plan := make_plan(workspace, []))
                runs.append(Run(plan, open_registry(None, workspace)))
                return True

            as_task("prepare", prepare, RETRY_SECONDS)
            carry_out(runs[0], held.enter_context(Worker(workspace, runs[0].plan.may_run)), RETRY_SECONDS)
        _say("\n".join(outcome_lines(runs[0].summary)))
    except ClaimlineError as error:
        _say(f"The run failed: {error}")
        return Failed(message=str(error))
    return None


def _skip_others_due() -> None:
    """After a pause or a long run, several may be due. One does the work of all."""
    due = FlowRunFilter(
        deployment_id={"any_": [deployment.id]},
        state={"type": {"any_": ["SCHEDULED"]}},
        expected_start_time={"before_": datetime.now(UTC)},
    )
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=due):
            client.set_flow_run_state(
                run.id, Cancelled(name="Skipped", message="Another run did its work."), force=True
            )


def _say(text: str) -> None:
    print(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %Z} {text}", file=sys.stderr, flush=True)
