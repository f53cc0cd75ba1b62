"""What retrained versions take up in a real registry. Their weights are random bytes."""

import json
import os
import random
import shutil
import stat
from pathlib import Path

import pytest
from mlflow.artifacts import download_artifacts
from mlflow.models import Model

from claimline.checking.manifest import CHAIN, COMPONENTS, Manifest
from claimline.flows.process.servers import answers
from claimline.registry.champions import crown
from claimline.registry.connection import Registry
from claimline.registry.publishing import publish
from claimline.registry.versions import SERVER_FOLDER_VARIABLE, find_version, manifest_of
from claimline.system.shared_files import SharedFiles, files_in
from programs import free_port, running, wait_for

READER, DETECTOR = random.Random(0).randbytes(3_000_000), 200_000


def retrain(registry, bundle, number):
    """Every one of the four models has the reader and a new detector."""
    for name, content in {"reader": READER, "detector": random.Random(number).randbytes(DETECTOR)}.items():
        (bundle / name).mkdir(parents=True, exist_ok=True)
        (bundle / name / "model.safetensors").write_bytes(content)
        (bundle / name / "config.json").write_text("{}")
    (bundle / "code/claimline").mkdir(parents=True, exist_ok=True)
    (bundle / "code/claimline/__init__.py").touch()
    for name in (CHAIN, *COMPONENTS):
        about = {"fields": ["verdict"], "settings": {}, "metrics": {}, "requirements": []}
        manifest = Manifest(name=name, profile="cpu", digest=str(number), folders=["reader", "detector"], **about)
        (bundle / f"{name}.json").write_text(manifest.model_dump_json())
        (bundle / f"{name}.md").write_text("A card.")
    return publish(registry, bundle, {}, {}, dict)


def weights_in(folder):
    """Bytes on disk."""
    return sum({file.stat().st_ino: file.stat().st_size for file in folder.rglob("*.safetensors")}.values())


def reader_of(registry, number):
    return manifest_of(registry, find_version(registry, number)).with_name("reader") / "model.safetensors"


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    registry = Registry.open(None, folder := tmp_path_factory.mktemp("stored"), create=True)
    for number in (1, 2):
        retrain(registry, folder / "bundle", number)
    yield registry
    os.environ.pop("MLFLOW_TRACKING_URI", None)


@pytest.fixture
def copied(twice, workspace):
    """As `cp -r` leaves it, and as an earlier release stored it."""
    shutil.copy(twice.home / "mlflow.db", workspace)
    shutil.copytree(twice.home / "mlartifacts", workspace / "mlartifacts", copy_function=shutil.copyfile)
    return Registry.open(str(workspace), workspace)


def freed(cli, *options):
    return sum(item["bytes"] for item in json.loads(cli("prune", "--json", *options).out)["freed"])


def test_unchanged_weights_are_stored_once_read_only_and_apart_from_the_bundle(twice):
    assert weights_in(twice.home / "mlartifacts") == len(READER) + 2 * DETECTOR
    (twice.home / "bundle/reader/model.safetensors").write_bytes(b"overwritten in place")
    reader = reader_of(twice, 2)
    assert (reader.read_bytes() == READER, stat.S_IMODE(reader.stat().st_mode)) == (True, 0o444)
    assert Model.load(reader.parents[2]).model_size_bytes > len(READER) + DETECTOR


def test_prune_joins_copies_and_frees_what_it_says(copied, cli):
    crown(copied, find_version(copied, 2), "by hand")
    artifacts = copied.home / "mlartifacts"

    def used():
        return sum({file.stat().st_ino: file.stat().st_size for file in files_in(artifacts)}.values())

    before, foreseen = used(), freed(cli, "--dry")
    assert (used(), weights_in(artifacts)) == (before, 8 * (len(READER) + DETECTOR))
    assert freed(cli) == foreseen == before - used()
    assert (weights_in(artifacts), reader_of(copied, 2).read_bytes() == READER) == (len(READER) + DETECTOR, True)

    crown(copied, find_version(copied, retrain(copied, copied.home / "bundle", 3).version), "by hand")
    copied.client.delete_model_version_tag(CHAIN, "3", "replaced")
    assert DETECTOR < freed(cli) < 2 * DETECTOR
    assert reader_of(copied, 3).read_bytes() == READER


def test_a_damaged_file_is_not_passed_on_and_without_links_a_version_is_a_copy(copied, monkeypatch):
    def no_links(*_):
        raise PermissionError

    reader_of(copied, 2).write_bytes(READER[::-1])
    monkeypatch.setattr(os, "link", no_links)
    retrain(copied, copied.home / "bundle", 3)
    assert (reader_of(copied, 3).read_bytes() == READER, reader_of(copied, 3).stat().st_nlink) == (True, 1)
    assert not list(copied.home.rglob("*.partial"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("server"), f"http://127.0.0.1:{(port := free_port())}"
    stores = ("--backend-store-uri", f"sqlite:///{folder}/server.db", "--artifacts-destination", folder / "kept")
    command = ("mlflow", "server", "--host", "127.0.0.1", "--port", port, "--workers", 1, *stores)
    with running(*command, log=folder / "log", cwd=folder, MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false"):
        wait_for(lambda: answers(f"{url}/health"))
        yield url, folder / "kept"


@pytest.fixture
def served(server, workspace, tmp_path, monkeypatch):
    """The server's registry with no model in it, and its folder."""
    url, kept = server
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv(SERVER_FOLDER_VARIABLE, raising=False)
    registry = Registry.open(url, workspace)
    for model in registry.client.search_registered_models():
        registry.client.delete_registered_model(model.name)
    for experiment in kept.glob("*"):
        shutil.rmtree(experiment)
    return registry, kept


def pulled_reader(registry, number, folder):
    """By plain MLflow, through the server."""
    model = download_artifacts(f"models:/{CHAIN}/{number}", dst_path=str(folder), tracking_uri=registry.uri)
    return Path(model, "artifacts/reader/model.safetensors").read_bytes()


@pytest.mark.slow
def test_a_server_gets_whole_models_and_their_downloads_share_their_weights(served, tmp_path, capsys):
    registry, _ = served
    numbers = [retrain(registry, tmp_path / "bundle", number).version for number in (1, 2)]
    assert [reader_of(registry, number).read_bytes() == READER for number in numbers] == [True, True]
    assert weights_in(tmp_path / "cache") == len(READER) + 2 * DETECTOR
    assert SERVER_FOLDER_VARIABLE not in capsys.readouterr().err


@pytest.mark.slow
def test_in_a_servers_own_folder_weights_are_stored_once_served_and_pruned(served, tmp_path, monkeypatch, cli, capsys):
    registry, kept = served
    monkeypatch.setenv(SERVER_FOLDER_VARIABLE, str(kept))
    for number in (1, 2):
        retrain(registry, tmp_path / "bundle", number)
    assert SERVER_FOLDER_VARIABLE not in capsys.readouterr().err
    assert weights_in(kept) == len(READER) + 2 * DETECTOR
    assert reader_of(registry, 2).is_relative_to(kept)

    crown(registry, find_version(registry, 2), "by hand")
    assert DETECTOR < freed(cli, "--registry", registry.uri) < 2 * DETECTOR
    assert weights_in(kept) == len(READER) + DETECTOR
    assert pulled_reader(registry, 2, tmp_path / "pulled") == READER


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["another folder", "no permission", "writes that the server does not see"])
def test_with_a_folder_that_does_not_do_the_weights_are_uploaded(served, fault, tmp_path, monkeypatch, capsys):
    def put(*_):
        if fault == "no permission":
            raise PermissionError

    (registry, kept), wrong = served, tmp_path / "wrong"
    monkeypatch.setenv(SERVER_FOLDER_VARIABLE, str(wrong if fault == "another folder" else kept))
    if fault != "another folder":
        monkeypatch.setattr(SharedFiles, "put", put)
    number = retrain(registry, tmp_path / "bundle", 1).version
    assert f"Warning: {SERVER_FOLDER_VARIABLE} names" in capsys.readouterr().err
    assert (weights_in(kept), wrong.exists()) == (4 * (len(READER) + DETECTOR), False)
    assert reader_of(registry, number).read_bytes() == READER
