"""The environment variables that name servers for a run. A listener hears of every run, even an idle one."""

import os

from claimline.system.extras import require_extra
from claimline.tasks.support.code import DASK_VARIABLE

WEBHOOK_VARIABLE = "CLAIMLINE_WEBHOOK"
"""Not a parameter, because a webhook's address is its secret."""
OPENLINEAGE_VARIABLES = ("OPENLINEAGE_URL", "OPENLINEAGE_CONFIG", "OPENLINEAGE__TRANSPORT__TYPE")


def has_listeners() -> bool:
    return any(os.environ.get(name) for name in (WEBHOOK_VARIABLE, "PREFECT_API_URL", *OPENLINEAGE_VARIABLES))


def require_extras() -> None:
    for extra, variables in {"dask": [DASK_VARIABLE], "openlineage": OPENLINEAGE_VARIABLES}.items():
        if any(map(os.environ.get, variables)):
            require_extra(extra)
