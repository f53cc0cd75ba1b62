"""`python -m claimline.tasks STAGE`: the command of every stage in dvc.yaml."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

from claimline.collector import collect_seldom, lasting
from claimline.environment import quieten_libraries
from claimline.errors import ClaimlineError, explained
from claimline.tasks.code import FAILURE_VARIABLE, module_of, write_fingerprints


def main(name: str) -> int:
    quieten_libraries()
    collect_seldom()
    try:
        with explained():
            with lasting():
                from claimline.tasks.stage import Stage

                write_fingerprints(Path(), [name])
                module = import_module(module_of(name))
            with Stage(name) as stage:
                module.run(stage)
    except ClaimlineError as error:
        if failure := os.environ.get(FAILURE_VARIABLE):
            Path(failure).write_text(json.dumps({"message": str(error), "kind": type(error).__name__}))
        else:
            print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    return 0


sys.exit(main(sys.argv[1]))
