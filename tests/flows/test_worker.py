"""The process that a run's stages share, driven by the real DVC."""

import psutil
import pytest

from claimline.errors import ClaimlineError, InputError
from claimline.flows.dvc.graph import reasons_to_run
from claimline.flows.dvc.repro import reproduce
from claimline.flows.process import worker as workers
from programs import replace_in, run

STAGES = ["ingest_liar", "ingest_new"]


def processes():
    found = (each.as_dict(["pid", "cmdline"]) for each in psutil.Process().children())
    return [each["pid"] for each in found if "claimline.tasks" in (each["cmdline"] or ())]


@pytest.fixture
def worker(workspace):
    with workers.Worker(workspace, STAGES) as started:
        yield started
    assert processes() == []


@pytest.mark.parametrize("limit", ["MOST_BYTES_KEPT", pytest.param("LONGEST_SECONDS", marks=pytest.mark.slow)])
def test_stages_share_a_process_up_to_a_limit_and_write_what_plain_dvc_does(workspace, worker, monkeypatch, limit):
    (started,) = processes()
    reproduce(workspace, "ingest_liar", worker)
    assert processes() == [started]
    monkeypatch.setattr(workers, limit, 0)
    reproduce(workspace, "ingest_new", worker)
    assert (processes(), reasons_to_run(workspace, STAGES)) == ([], {name: [] for name in STAGES})
    locked = (workspace / "dvc.lock").read_text()
    run("dvc", "repro", "--force", "ingest_new", cwd=workspace)
    assert (workspace / "dvc.lock").read_text() == locked


def test_a_killed_or_refusing_stage_is_named_and_the_next_gets_a_new_process(workspace, worker):
    psutil.Process(*processes()).kill()
    with pytest.raises(ClaimlineError, match="ingest_new stopped without a message"):
        reproduce(workspace, "ingest_new", worker)
    replace_in(workspace / "params.yaml", "bad_share: 0.2", "bad_share: many")
    with pytest.raises(InputError, match=r"ingest_new: params.yaml: ingest_new.bad_share is many"):
        reproduce(workspace, "ingest_new", worker)
    assert (processes(), (workspace / "data/new").exists()) == ([], False)


def test_a_command_that_the_user_has_changed_is_run_as_written(workspace, worker):
    usual = "python -m claimline.tasks ingest_new"
    replace_in(workspace / "dvc.yaml", usual, f"{usual} && touch ran")
    reproduce(workspace, "ingest_new", worker)
    assert ((workspace / "ran").is_file(), (workspace / "data/new/claims.parquet").is_file()) == (True, True)
    replace_in(workspace / "dvc.yaml", f"{usual} && touch ran", '"(exit 3)\\ntouch ran"')
    with pytest.raises(ClaimlineError, match=r"ingest_new: .*exited with 3"):
        reproduce(workspace, "ingest_new", worker)
