import os
import sys
import threading
from argparse import Namespace
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from signal import SIGINT
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from claimline.cli.output import print_json
from claimline.config.params_file import load_params
from claimline.errors import ClaimlineError, InputError
from claimline.flows.listeners import require_extras
from claimline.flows.process.orphans import tethered
from claimline.flows.process.servers import SCHEDULE_ADDRESS, configure_prefect, prefect_server
from claimline.flows.workspace.locking import holding
from claimline.system.atomic_files import write_if_changed
from claimline.tasks.support.code import DASK_VARIABLE


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    due = _next_time(options.cron, options.timezone)
    with holding(workspace, "schedule", "schedule"), ExitStack() as running:
        load_params(workspace / "params.yaml")
        _pass_on(options)
        running.enter_context(tethered("schedule", workspace))
        configure_prefect(workspace)
        server = None
        if not os.environ.get("PREFECT_API_URL"):
            print("Starting Prefect", file=sys.stderr)
            url, server = running.enter_context(prefect_server(workspace))
            os.environ["PREFECT_API_URL"] = f"{url}/api"
            write_if_changed(workspace / SCHEDULE_ADDRESS, f"{url} {workspace}")
            running.callback((workspace / SCHEDULE_ADDRESS).unlink, missing_ok=True)
            running.callback((leaving := threading.Event()).set)
            threading.Thread(target=_stop_with, args=(server, leaving), daemon=True).start()
        from claimline.flows.pipeline import require_prefect
        from claimline.flows.scheduled import deployment_name, serve

        require_prefect()
        name, pages = deployment_name(workspace), url if server else None
        if options.json:
            print_json({"deployment": f"claimline/{name}", "next": due.isoformat(), "prefect": pages})
        else:
            print(f"Serving the deployment claimline/{name}{f' on {pages}' if pages else ''}. Stop it with Ctrl-C.")
            print(f"The next run is due at {due:%Y-%m-%d %H:%M %Z}.", flush=True)
        serve(workspace, name, options.cron, options.timezone)
        if server and server.poll() is not None:
            raise ClaimlineError(
                f"The Prefect server has ended. See {workspace}/.claimline/prefect-*.log, and start again."
            )


def _next_time(cron: str, timezone: str) -> datetime:
    try:
        return next(CronSim(cron, datetime.now(ZoneInfo(timezone))))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f'"{timezone}" is not a time zone. Name one such as Europe/Berlin or UTC.') from None
    except (CronSimError, StopIteration):
        raise InputError(f'"{cron}" is not a cron expression. "0 3 * * 1" means Mondays at 03:00.') from None


def _pass_on(options: Namespace) -> None:
    """To each run's process, which may start in another folder."""
    registry = options.registry or os.environ.get("MLFLOW_TRACKING_URI")
    if registry:
        local = registry.startswith("sqlite:///") or Path(registry).parent.is_dir()
        os.environ["MLFLOW_TRACKING_URI"] = (
            str(Path(registry.removeprefix("sqlite:///")).resolve()) if local else registry
        )
    if options.dask:
        os.environ[DASK_VARIABLE] = options.dask
    require_extras()


def _stop_with(server: Any, leaving: threading.Event) -> None:
    """Without its server no run would ever start. Ending lets a service manager start both again."""
    server.wait()
    if not leaving.is_set():
        os.kill(os.getpid(), SIGINT)
