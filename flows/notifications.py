"""What a run leaves for those who were not there: Prefect artifacts, and a call to a webhook."""

import html
import json
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.runtime import flow_run

from claimline.errors import ClaimlineError
from claimline.evaluation.headlines import shown
from claimline.flows.listeners import WEBHOOK_VARIABLE
from claimline.flows.outcome import outcome_lines
from claimline.flows.steps import Run
from claimline.flows.summary import summary_of
from claimline.tasks.support.code import gate_record


@contextmanager
def accounted(workspace: Path) -> Iterator[list[Run]]:
    """The block adds its run to the list once it has one. A failure before that is reported too."""
    runs: list[Run] = []
    try:
        yield runs
    except Exception as error:
        # Any other error's words may quote an address with its password.
        cause = str(error) if isinstance(error, ClaimlineError) else f"{type(error).__name__}; see the run's log."
        _account(workspace, runs, "failed", [f"The run failed: {cause}"], {"error": cause})
        raise
    summary = runs[0].summary = summary_of(runs[0])
    ran = [stage["name"] for stage in summary["stages"] if stage["status"] == "ran"]
    lines = [f"Ran {', '.join(ran)}." if ran else "Every stage was up to date."]
    if summary["published"]:
        lines += outcome_lines(summary)
        lines += [f"{line['part']}, {line['measure']}: {shown(line['figure'])}" for line in summary["headlines"]]
    _account(workspace, runs, "completed", lines, summary)


def _account(workspace: Path, runs: list[Run], status: str, lines: list[str], details: dict[str, Any]) -> None:
    text = "\n".join(lines)
    # `text` is what Slack and Mattermost show, and they read <, > and & as markup.
    title = f"Claimline, {workspace.name}: {text}"
    _notify({"text": html.escape(title, quote=False), "status": status, "prefect_run": flow_run.id, **details})
    try:
        # Indented, which Markdown shows as it is.
        create_markdown_artifact(textwrap.indent(text, "    "), key="claimline-summary")
        if gates := [row for run in runs for row in _gate_rows(run)]:
            create_table_artifact(gates, key="claimline-gates")
    except httpx.HTTPError:
        print("Warning: the Prefect server did not take the run's summary.", file=sys.stderr)


def _gate_rows(run: Run) -> Iterator[dict[str, Any]]:
    for name in (step.node.name for step in run.plan.steps):
        if name == run.failed_stage:
            yield {"stage": name, "table": "", "rows": None, "expected": "see the summary", "passed": False}
            return
        if (file := run.workspace / gate_record(name)).is_file():
            for outcome in json.loads(file.read_bytes())["expectations"]:
                table, expected = (f"`{outcome[key].replace('`', chr(39))}`" for key in ("table", "meaning"))
                yield {
                    "stage": name,
                    "table": table,
                    "rows": outcome["rows"],
                    "expected": expected,
                    "passed": outcome["passed"],
                }


def _notify(message: dict[str, Any]) -> None:
    if not (address := os.environ.get(WEBHOOK_VARIABLE)):
        return
    try:
        with httpx.Client(timeout=15) as client:
            client.post(address, json=message).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = (
            f"HTTP {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
        )
        print(f"Warning: the webhook in {WEBHOOK_VARIABLE} was not notified ({cause}).", file=sys.stderr)
