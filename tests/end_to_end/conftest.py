import json
from types import SimpleNamespace

import pytest

from programs import run, set_params
from tiny_models import QUICK


def run_sample(parent, **sections):
    """One whole run with the real tools. The workspace's path has a space."""
    run("claimline", "init", workspace := parent / "my workspace", cwd=parent)
    set_params(workspace, **sections)
    done = run("claimline", "-C", workspace, "run", "--json", cwd=parent)
    return SimpleNamespace(workspace=workspace, summary=json.loads(done.stdout), progress=done.stderr)


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_models):
    """With tiny models."""
    return run_sample(tmp_path_factory.mktemp("trained"), models=tiny_models, **QUICK)


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """With the sample profile's pretrained models, and less arguing and editing."""
    return run_sample(
        tmp_path_factory.mktemp("real"),
        ingest_claims={"documents": 1},
        argue={"max_tokens": 12, "refinements": 1},
        train_tagger={"epochs": 1},
        edit={"claims": 2},
        judge_edits={"controls": 1},
        hold_out={"corrections": 2, "references": 8},
    )
