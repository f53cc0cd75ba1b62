import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import httpx

from programs import running, serving, wait_for

SECRET = "/hook/s3cret"


class Schedule:
    """`claimline schedule`, with a listener for its webhook and its OpenLineage events."""

    def __init__(self, workspace):
        self.workspace, self.log, self.runs, self.events = workspace, workspace.parent / "schedule.log", [], []

    @contextmanager
    def serving(self, cron):
        posts = {SECRET: self.runs, "/api/v1/lineage": self.events}

        class Listener(BaseHTTPRequestHandler):
            def do_POST(self):
                posts[self.path].append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(200)
                self.end_headers()

            def log_message(self, *_):
                pass

        command = ("claimline", "-C", self.workspace, "schedule", "--cron", cron, "--timezone", "Asia/Tokyo")
        with serving(Listener) as listener:
            variables = {"CLAIMLINE_WEBHOOK": f"{listener}{SECRET}", "OPENLINEAGE_URL": listener}
            with running(*command, log=self.log, PREFECT_RUNNER_POLL_FREQUENCY="1", **variables) as self.process:
                yield

    def ask(self, path, **body):
        url = (self.workspace / ".claimline/schedule.address").read_text().split()[0]

        def answered():
            """Prefect answers 503 while its database is locked, and its own client then asks again."""
            response = httpx.post(f"{url}/api/{path}", json=body, timeout=60, trust_env=False)
            return response.status_code != 503 and response

        return wait_for(answered).raise_for_status().json()

    def run_now(self):
        """As the page's button does, so that no test waits for the clock."""
        wait_for(lambda: "Serving the deployment" in self.log.read_text() or self.process.poll() is not None)
        (deployment,) = wait_for(lambda: self.ask("deployments/filter"))
        count = len(self.runs) + 1
        started = self.ask(f"deployments/{deployment['id']}/create_flow_run", state={"type": "SCHEDULED"})
        self.await_runs(count)
        ended = {"id": {"any_": [started["id"]]}, "state": {"type": {"any_": ["COMPLETED"]}}}
        wait_for(lambda: self.ask("flow_runs/filter", flow_runs=ended))

    def await_runs(self, count):
        wait_for(lambda: len(self.runs) >= count or self.process.poll() is not None, seconds=2400)
        assert [post["status"] for post in self.runs[:count]] == ["completed"] * count, self.log.read_text()
