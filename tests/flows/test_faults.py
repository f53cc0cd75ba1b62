"""Kills, damage and a full disk, each met by the real tools."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import torch

from claimline.errors import FULL_DISK, ClaimlineError, explained
from claimline.flows.dvc.objects import Objects, md5_of
from claimline.flows.workspace.locking import exclusive
from claimline.inference.runtime import Runtime
from programs import BIN, is_alive, run, wait_for


def doubled(store, items):
    computed = []

    def compute(batch):
        computed.extend(batch)
        return [item * 2 for item in batch]

    found = Runtime(store=store).map(compute, items, identity=lambda: "double", batch_characters=1, label=None)
    assert found == [item * 2 for item in items]
    return computed


def test_a_damaged_cache_entry_is_computed_again_and_no_other(tmp_path):
    long = "x" * 50_000
    doubled(tmp_path, ["apple", "pear", long])
    with closing(sqlite3.connect(tmp_path / "cache" / "cache.db")) as database, database:
        for key, value in database.execute("select key, value from Cache where value is not null").fetchall():
            database.execute("update Cache set value = ? where key = ?", [value.replace(b"pearpear", b"plumplum"), key])
    (file,) = tmp_path.rglob("*.val")
    file.write_bytes(file.read_bytes()[:100])
    assert doubled(tmp_path, ["apple", "pear", long]) == [long, "pear"]
    assert doubled(tmp_path, ["apple", "pear", long]) == []


def test_a_cache_that_is_no_database_starts_again(tmp_path, capsys):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "cache.db").write_bytes(b"rubbish" * 1000)
    assert (doubled(tmp_path, ["apple"]), doubled(tmp_path, ["apple"])) == (["apple"], [])
    assert "was damaged" in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_its_message_from_any_writer():
    def by_torch():
        with Path("/dev/full").open("wb") as file:
            torch.save(torch.zeros(100_000), file)

    def by_sqlite():
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(
                "pragma max_page_count = 2; create table a(b); insert into a values (zeroblob(99999))"
            )

    for write in (lambda: Path("/dev/full").write_text("a"), by_torch, by_sqlite):
        with pytest.raises(ClaimlineError) as caught, explained():
            write()
        assert str(caught.value) == FULL_DISK


def test_what_a_kill_cut_short_in_dvcs_own_files_is_cleared(workspace, cli):
    (workspace / ".dvc/tmp").mkdir(exist_ok=True)
    for rwlock in ("", '{"write": {"data/li', json.dumps({"write": {"data/liar": {"pid": 1, "cmd": "dvc repro"}}})):
        (workspace / ".dvc/tmp/rwlock").write_text(rwlock)
        (workspace / "dvc.lock").write_text(
            "schema: '2.0'\nstages:\n  ingest_liar:\n    cmd: python\n    deps:\n    - pa"
        )
        done = cli("run", "ingest_liar", "--dry")
        assert (done.code, "it has not run yet" in done.out, "was damaged" in done.err) == (0, True, True)
        assert run("dvc", "status", "ingest_liar", cwd=workspace).stdout.startswith("ingest_liar:")


def test_a_waiting_command_gets_the_workspace_when_its_holder_is_killed(workspace, capsys):
    hold = (
        "from claimline.flows.workspace.locking import *\nwith exclusive(Path.cwd(), 'run'): print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        (killer := threading.Timer(2, holder.kill)).start()
        with exclusive(workspace, "schedule", wait=True):
            killer.join()
    assert f"process {holder.pid} " in capsys.readouterr().err


@pytest.mark.slow
def test_a_killed_run_leaves_no_process_and_the_next_mends_a_damaged_dvc_cache(workspace, cli):
    with subprocess.Popen([BIN / "claimline", "run", "ingest_liar"], stderr=subprocess.PIPE, text=True) as first:
        next(line for line in first.stderr if line.startswith("[1/1] ingest_liar"))
        children = psutil.Process(first.pid).children(recursive=True)
        assert any("claimline.tasks" in each.cmdline() for each in children)
        first.kill()
    wait_for(lambda: not any(map(is_alive, children)), seconds=20)

    # DVC writes this file in place, so this is what the kill leaves if it comes at the worst moment.
    (workspace / ".dvc/tmp/rwlock").write_text("")
    assert cli("run", "ingest_liar", "--dry").code == 0
    run("dvc", "repro", "ingest_liar", cwd=workspace)
    claims = workspace / "data/liar/claims.parquet"
    content, md5 = claims.read_bytes(), md5_of(claims)
    cached = workspace / ".dvc/cache/files/md5" / md5[:2] / md5[2:]
    cached.chmod(0o644)
    cached.write_bytes(content[::-1])
    cached.chmod(0o444)
    claims.unlink()
    assert "held a damaged output of ingest_liar" in run("claimline", "run", "ingest_liar", cwd=workspace).stderr
    assert (claims.read_bytes(), cached.read_bytes()) == (content, content)
    with closing(sqlite3.connect(workspace / ".claimline/prefect/prefect.db")) as database:
        assert sorted(database.execute("select state_name from flow_run")) == [("Completed",), ("Crashed",)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--cron", "weekly"], "is not a cron expression"),
        (["--cron", "0 0 31 2 *"], "is not a cron expression"),
        (["--cron", "0 3 * * 1", "--timezone", "Berlin"], "is not a time zone"),
    ],
)
def test_a_wrong_schedule_is_refused_before_any_server_starts(workspace, cli, options, message):
    done = cli("schedule", *options)
    assert (done.code, message in done.err, (workspace / ".claimline/prefect").exists()) == (2, True, False)


@pytest.mark.slow
def test_only_a_transient_fault_is_tried_again(workspace):
    script = """
from pathlib import Path
from claimline.flows.process.servers import configure_prefect
configure_prefect(Path.cwd())
from prefect import flow
from claimline.errors import *
from claimline.flows.pipeline import as_task

@flow
def each_fault():
    for faults in ([TransientError] * 2, [TransientError] * 9, [InputError] * 9, [ClaimlineError] * 9):
        tries = []
        def work():
            tries.append(1)
            if len(tries) <= len(faults):
                raise faults[0]("away")
            return True
        try:
            print(as_task("work", work, [0, 0, 0]).name, len(tries))
        except ClaimlineError as error:
            print(type(error).__name__, len(tries))
each_fault()
"""
    said = run(sys.executable, "-c", script, cwd=workspace).stdout.splitlines()
    assert said == ["Completed 3", "TransientError 4", "InputError 1", "ClaimlineError 1"]


def test_dvc_passes_over_an_unfinished_copy_too(workspace):
    incoming = workspace / "data" / "incoming"
    (incoming / "2026").mkdir()
    for name in ("a.csv", "b.csv.part", "~$a.xlsx", ".a.csv.1.partial", "2026/.DS_Store"):
        (incoming / name).write_text("claim")
    with Objects.of(workspace) as objects:
        assert list(objects.present("data/incoming")[1]) == ["a.csv"]
