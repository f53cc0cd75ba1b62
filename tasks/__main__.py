"""`python -m claimline.tasks STAGE`: the command of every stage in dvc.yaml.

With `--worker STAGE...`, it imports those stages, and then runs each that a line of its standard input names.
"""

import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from claimline.errors import ClaimlineError, explained
from claimline.system.environment import quieten_libraries
from claimline.system.fingerprints import fingerprint
from claimline.system.memory import collect_seldom, lasting, release_freed_memory
from claimline.tasks.support.code import WORKER_FLAG, module_of, write_fingerprints


def main(name: str, *expected: str) -> int:
    quieten_libraries()
    collect_seldom()
    try:
        _work(expected) if name == WORKER_FLAG else _run(name)
    except ClaimlineError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    return 0


def _run(name: str) -> None:
    with explained():
        with lasting():
            from claimline.tasks.support.stage import Stage

            module = import_module(module_of(name))
        with Stage(name) as stage:
            write_fingerprints(Path(), {name: stage.declared})
            module.run(stage)


def _work(expected: Sequence[str]) -> None:
    """Answers each name with a line of JSON: null, or the error, after which it takes no more."""
    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)
        with lasting():
            for name in expected:
                import_module(module_of(name))
                fingerprint(module_of(name))
        for line in sys.stdin:
            try:
                _run(line.strip())
            except ClaimlineError as error:
                print(json.dumps({"message": str(error), "kind": type(error).__name__}), file=answers)
                return
            release_freed_memory()
            print(json.dumps(None), file=answers)


sys.exit(main(*sys.argv[1:]))
