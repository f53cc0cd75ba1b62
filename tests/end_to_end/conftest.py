import json
import shutil
from types import SimpleNamespace

import pytest

from programs import run, set_params


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """One whole sample run with the real tools and models, with less arguing and editing. Its path has a space."""
    parent = tmp_path_factory.mktemp("trained")
    workspace = parent / "my workspace"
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
    yield SimpleNamespace(workspace=workspace, summary=json.loads(done.stdout), progress=done.stderr)
    shutil.rmtree(parent)
