import json
import os
from types import SimpleNamespace

import pytest
from filelock import FileLock

from programs import run, set_params


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """One whole sample run with the real tools and models, with less arguing and editing. Its path has a space."""
    base = tmp_path_factory.getbasetemp()
    parent = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    workspace, record = parent / "my workspace", parent / "trained.json"
    with FileLock(parent / "trained.lock"):
        if not record.exists():
            run("claimline", "init", workspace, cwd=parent)
            set_params(
                workspace,
                ingest_claims={"documents": 1},
                argue={"max_tokens": 16, "refinements": 1},
                edit={"claims": 4},
                judge_edits={"controls": 2},
                hold_out={"corrections": 2, "references": 8},
            )
            done = run("claimline", "-C", workspace, "run", "--json", cwd=parent)
            record.write_text(json.dumps({"summary": json.loads(done.stdout), "progress": done.stderr}))
    return SimpleNamespace(workspace=workspace, **json.loads(record.read_text()))
