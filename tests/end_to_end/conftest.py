import json
import os
import pickle
from types import SimpleNamespace

import pytest
from filelock import FileLock

from programs import run, set_params
from tiny_models import QUICK

LESS = {
    "ingest_claims": {"documents": 1},
    "argue": {"max_tokens": 12, "refinements": 1},
    "read_evidence": {"claims": 1, "lessons": 25},
    "give_verdicts": {"claims": 30},
    "train_tagger": {"epochs": 1},
    "tag_roles": {"pairs": 10},
    "gather_corrections": {"for_ranker": 25},
    "train_editor": {"lessons": 120},
    "edit": {"claims": 2},
    "judge_edits": {"controls": 1},
    "hold_out": {"corrections": 2, "references": 8},
}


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
    """With the sample profile's pretrained models, and less arguing and editing. The workers share it."""
    base = tmp_path_factory.getbasetemp()
    parent = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(parent / "real.lock"):
        if not (record := parent / "real.pickle").exists():
            record.write_bytes(pickle.dumps(run_sample(parent, **LESS)))
    return pickle.loads(record.read_bytes())
