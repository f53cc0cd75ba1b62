import os
import re
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from claimline.cli.output import print_json, print_table
from claimline.flows.process.orphans import tethered
from claimline.flows.process.servers import SCHEDULE_ADDRESS, answers, configure_prefect, mlflow_server, prefect_server
from claimline.flows.workspace.locking import require_workspace
from claimline.registry.connection import Registry


def main(options: Namespace) -> None:
    workspace = options.workspace.resolve()
    require_workspace(workspace)
    registry = Registry.open(options.registry, workspace)
    configure_prefect(workspace)
    print("Starting the servers", file=sys.stderr)
    with ExitStack() as running:
        with tethered("ui", workspace):
            pages = {
                "prefect": _running_prefect(workspace) or running.enter_context(prefect_server(workspace))[0],
                "mlflow": str(registry)
                if registry.is_served
                else running.enter_context(mlflow_server(workspace, registry.uri)),
            }
        if (report := workspace / "reports" / "index.html").is_file():
            pages["report"] = report.as_uri()
        if options.json:
            print_json(pages)
        else:
            print_table(["page", "address"], list(pages.items()))
            print("Stop the servers with Ctrl-C.", flush=True)
        if options.browser:
            for address in pages.values():
                webbrowser.open(address)
        threading.Event().wait()


def _running_prefect(workspace: Path) -> str | None:
    """The one that the environment names, or the one of this workspace's `schedule`."""
    if api := os.environ.get("PREFECT_API_URL"):
        return os.environ.get("PREFECT_UI_URL") or re.sub(r"(?<=://)[^/]*@|/api/?$", "", api)
    file = workspace / SCHEDULE_ADDRESS
    url, _, place = (file.read_text() if file.is_file() else "").partition(" ")
    return url if place == str(workspace) and answers(f"{url}/api/health") else None
