"""The Compose file's MLflow server on a real PostgreSQL, and a DVC remote on an S3-compatible server."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import boto3
import pytest
from ruamel.yaml import YAML

from claimline.flows.process.servers import answers
from programs import CHECKOUT, free_port, linked_copy, listens, run, running, wait_for


@pytest.fixture
def postgres():
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not found:
        pytest.skip("PostgreSQL's server is not installed")
    programs, port = Path(found[-1]).parent, free_port()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            subprocess.run(
                [programs / program, *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

        call("initdb", "data", "--username", "claimline", "--auth", "trust")
        call("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            call("createdb", "--host", "127.0.0.1", "--port", str(port), "--username", "claimline", "mlflow")
            yield f"127.0.0.1:{port}"
        finally:
            call("pg_ctl", "stop", "-D", "data", "-m", "immediate")


@pytest.fixture
def registry(postgres, tmp_path):
    service, port = YAML(typ="safe").load(CHECKOUT / "docker" / "compose.yaml")["services"]["mlflow"], free_port()
    here = {"0.0.0.0": "127.0.0.1", "5000": port, "/artifacts": tmp_path / "artifacts"}
    variables = {name: value.replace("postgres:5432", postgres) for name, value in service["environment"].items()}
    command, url = [here.get(word, word) for word in service["command"]], f"http://127.0.0.1:{port}"
    with running(*command, log=tmp_path / "mlflow.log", cwd=tmp_path, **variables):
        wait_for(lambda: answers(f"{url}/health"))
        yield url


@pytest.fixture
def s3(tmp_path, monkeypatch):
    for name, value in {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    port = free_port()
    with running("moto_server", "--host", "127.0.0.1", "--port", port, log=tmp_path / "s3.log"):
        wait_for(lambda: listens(port))
        boto3.client("s3", "us-east-1", endpoint_url=(url := f"http://127.0.0.1:{port}")).create_bucket(Bucket="claims")
        yield url


def use_remote(workspace, url):
    run("dvc", "remote", "add", "--default", "store", "s3://claims/dvc", cwd=workspace)
    run("dvc", "remote", "modify", "store", "endpointurl", url, cwd=workspace)


@pytest.mark.slow
def test_a_second_workspace_has_nothing_to_recompute_and_an_empty_folder_can_check(
    trained, registry, s3, tmp_path, cli, monkeypatch
):
    first, second, empty = linked_copy(trained.workspace, tmp_path / "first"), tmp_path / "second", tmp_path / "empty"
    use_remote(first, s3)
    summary = json.loads(run("claimline", "run", "--registry", registry, "--json", cwd=first).stdout)
    assert (len(summary["published"]["registered"]), summary["published"]["champion"]) == (4, 1)
    shutil.rmtree(first)

    cli("init", second)
    shutil.rmtree(second / "data" / "sample")
    refused = cli("-C", second, "--registry", registry, "restore", "champion")
    assert (refused.code, "dvc remote add" in refused.err, (second / "dvc.lock").exists()) == (1, True, False)
    use_remote(second, s3)
    assert cli("-C", second, "--registry", registry, "restore", "champion").code == 0
    summary = json.loads(run("claimline", "run", "--registry", registry, "--json", cwd=second).stdout)
    assert ({stage["status"] for stage in summary["stages"]}, summary["published"]["registered"]) == (
        {"up to date"},
        [],
    )

    empty.mkdir()
    monkeypatch.chdir(empty)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    claim = ("check", "The ferry carries 900 people.", "--evidence", "The ferry carries 900 people a day.", "--json")
    assert cli(*claim, "--registry", registry).out == cli("-C", trained.workspace, *claim).out != ""
    assert json.loads(cli("lineage", "--registry", registry, "--json").out)["aliases"] == ["champion"]
    assert list(empty.iterdir()) == []
    for folder in (second, tmp_path / "cache", tmp_path / "artifacts"):
        shutil.rmtree(folder)
