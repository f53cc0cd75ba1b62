"""A real Dask scheduler, and two worker processes."""

import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from batches import rated_rows
from claimline.errors import TransientError
from claimline.inference import sharding
from claimline.inference.models import classifier
from claimline.inference.models.encoder import Encoder
from claimline.inference.models.nli import Nli
from claimline.inference.runtime import Runtime
from claimline.inference.serialization import pack, unpack
from programs import BIN, free_port


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("dask"), free_port()
    address, loopback = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    with ExitStack() as running:

        def start(*arguments):
            command = [BIN / "dask", *arguments, *loopback, "--dashboard-address", "127.0.0.1:0"]
            process = running.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        workers = [
            start("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", name) for name in "ab"
        ]
        running.callback((client := sharding.connect(address)).close)
        client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, workers=workers, folder=folder)


def test_a_payload_names_no_local_path_and_holds_no_weights(encoder, tmp_path):
    vectors = encoder.embed(["A claim."])
    payload = pack(encoder._embed)
    assert (len(payload.pickled) < 2000, str(encoder.folder).encode() in payload.pickled) == (True, False)
    ((key, _),) = payload.files.items()
    shutil.copytree(encoder.folder, tmp_path / key)
    with torch.inference_mode():
        found = unpack(payload.pickled, tmp_path)(["A claim."])
    np.testing.assert_array_equal(found, vectors)


@pytest.mark.slow
def test_workers_give_the_local_results_even_if_one_is_killed(cluster, nli, encoder, tmp_path, monkeypatch):
    pairs = [(row["evidence"], row["claim"]) for row in rated_rows(0, 80)]
    runtime, arrived, shard = Runtime(store=tmp_path, scheduler=cluster.address), [], sharding.shard

    def kill_one_midway(*arguments):
        for done in shard(*arguments):
            arrived.append(len(done[0]))
            if len(arrived) == 3:
                cluster.workers[0].kill()
            yield done

    monkeypatch.setattr(sharding, "shard", kill_one_midway)
    monkeypatch.setattr(classifier, "_BATCH_CHARACTERS", 2000)
    remote = Nli(nli.folder, runtime)
    found = remote.classify(pairs)
    assert found == [pytest.approx(row, abs=1e-4) for row in nli.classify(pairs)]
    assert (len(arrived) > 5, sum(arrived), "network" in vars(remote)) == (True, 80, False)
    assert list(cluster.folder.glob("b/**/claimline/*/*.safetensors"))

    texts = [claim for _, claim in pairs[:20]]
    np.testing.assert_allclose(Encoder(encoder.folder, runtime).embed(texts), encoder.embed(texts), atol=1e-5)
    cluster.workers[1].kill()
    assert Nli(nli.folder, runtime).classify(pairs) == found
    monkeypatch.setattr(sharding, "PATIENCE_SECONDS", 1)
    with pytest.raises(TransientError, match="has no worker"):
        Nli(nli.folder, runtime).classify([("New.", "Newer.")])
