"""The far end of a `JsonProcess`. It imports only the standard library, so it runs in any environment."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any


def answer_lines(calls: Mapping[str, Callable[..., Any]]) -> None:
    # Libraries print as they work.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            answer = {"value": calls[name](*arguments)}
        except Exception as error:  # noqa: BLE001 - one peer's failure goes in the report, and the others still run
            traceback.print_exc()
            answer = {"error": f"{type(error).__name__}: {error}"[:300]}
        print(json.dumps(answer), file=answers, flush=True)
