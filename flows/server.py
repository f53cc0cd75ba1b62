"""Prefect's settings. It reads them when it is imported."""

from pathlib import Path

from claimline.environment import set_defaults
from claimline.tasks.code import STORE


def configure_prefect(workspace: Path) -> None:
    """Without PREFECT_API_URL, a run starts and stops its own server, on loopback, stored in the workspace."""
    set_defaults(
        {
            "PREFECT_HOME": str(workspace / STORE / "prefect"),
            "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
            # A new database takes about as long as the default limit.
            "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
        }
    )
