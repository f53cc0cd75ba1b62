"""The environment variables that name servers which hear of every run, even one with nothing to do."""

import os

WEBHOOK_VARIABLE = "CLAIMLINE_WEBHOOK"
"""Not a parameter, because a webhook's address is its secret."""
OPENLINEAGE_VARIABLES = ("OPENLINEAGE_URL", "OPENLINEAGE_CONFIG", "OPENLINEAGE__TRANSPORT__TYPE")


def has_listeners() -> bool:
    return any(os.environ.get(name) for name in (WEBHOOK_VARIABLE, "PREFECT_API_URL", *OPENLINEAGE_VARIABLES))
