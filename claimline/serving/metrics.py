"""What /metrics gives. A label holds only the server's own words, never a caller's."""

from contextlib import suppress
from typing import Any

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info

REGISTRY = CollectorRegistry()
_OURS: dict[str, Any] = {"namespace": "claimline", "registry": REGISTRY}
_SECONDS = (0.01, 0.05, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320)

REQUESTS = Counter("requests", "Requests, by their answer. 499 is a client that left.", ["route", "status"], **_OURS)
REQUEST_SECONDS = Histogram("request_seconds", "From a request to its answer.", ["route"], buckets=_SECONDS, **_OURS)
QUEUED = Gauge("queued_requests", "Checks and scans that wait or are under way.", ["lane"], **_OURS)
QUEUE_LIMIT = Gauge("queue_limit", "How many may, before the answer is 429.", ["lane"], **_OURS)
BATCH_CLAIMS = Histogram("batch_claims", "Claims checked in one batch.", ["lane"], buckets=(1, 2, 4, 8), **_OURS)
VERDICTS = Counter("verdicts", "Checked claims, by their verdict or `error`.", ["verdict"], **_OURS)
MODEL = Info("model", "The model in use.", **_OURS)
MEMORY = Gauge("memory_bytes", "Resident memory of the server and of its model's process.", **_OURS)


def _memory() -> int:
    server, total = psutil.Process(), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


MEMORY.set_function(_memory)
