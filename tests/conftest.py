import gc
import os
import shutil
import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from claimline.cli.main import main
from claimline.config.params import PretrainedModels
from claimline.flows.workspace.files import create_workspace
from claimline.inference.models.hub import fetch
from claimline.system.environment import quieten_libraries
from claimline.system.memory import collect_seldom
from claimline.tasks.support.code import module_of
from programs import CHECKOUT, set_params

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# A developer's own servers take no part in a test.
for name in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI", "PREFECT_API_URL"):
    os.environ.pop(name, None)
quieten_libraries()
# Workers share the cores, and thread pools that compete for them are several times slower than one thread each.
if "PYTEST_XDIST_WORKER" in os.environ:
    assert "torch" not in sys.modules
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)


# The tests start dozens of Pythons, and each would compile all of Claimline anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
collect_seldom()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each worker starts on one of the two long fixtures. The other tests of the real workspace come last."""

    def group(item):
        return "upgrade" if "released" in item.fixturenames else item.path.stem

    first = {"test_check": -2, "upgrade": -1}
    items.sort(key=lambda item: first.get(group(item), "real" in item.fixturenames))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    # All that collecting has imported stays for good, and each full garbage collection would search it again.
    gc.freeze()


@pytest.fixture(autouse=True)
def no_registry_left_named():
    """MLflow writes the address that it publishes to into the environment."""
    yield
    for name in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI"):
        os.environ.pop(name, None)


@pytest.fixture
def sample(tmp_path):
    """A copy of the bundled corpora, to damage at will."""
    return Path(shutil.copytree(CHECKOUT / "data" / "sample", tmp_path / "sample"))


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("CLAIMLINE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CLAIMLINE_DATA does not name a folder of the real corpora")
    return Path(folder).resolve()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A new sample workspace, as the current folder."""
    folder = tmp_path / "workspace"
    create_workspace(folder, "sample", None)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    from tiny_models import make_tiny_models

    return make_tiny_models(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def tiny_workspace(workspace, tiny_models):
    set_params(workspace, models=tiny_models)
    return workspace


@pytest.fixture(scope="session")
def run_stages():
    """Run stages of the current workspace in this process, which spares their imports."""
    from claimline.tasks.support.stage import Stage

    def run(*names):
        for name in names:
            with Stage(name) as stage:
                import_module(module_of(name)).run(stage)

    return run


@pytest.fixture(scope="session")
def ingested_once(tmp_path_factory, tiny_models, run_stages):
    create_workspace(folder := tmp_path_factory.mktemp("ingested"), "sample", None)
    set_params(folder, models=tiny_models)
    with chdir(folder):
        run_stages("ingest_liar", "ingest_claims", "ingest_new", "assign_splits", "group_topics")
    return folder


@pytest.fixture
def ingested(ingested_once, tmp_path, monkeypatch):
    """A sample workspace with tiny models, as the current folder, in which the stages up to group_topics have run."""
    monkeypatch.chdir(folder := shutil.copytree(ingested_once, tmp_path / "workspace"))
    return folder


@pytest.fixture
def cli(capsys):
    """Call the command line in this process."""

    def call(*arguments):
        capsys.readouterr()
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return call


@pytest.fixture(scope="session")
def pretrained():
    return lambda role: fetch(getattr(PretrainedModels(), role), role, CHECKOUT)


@pytest.fixture(scope="session")
def encoder(pretrained):
    from claimline.inference.models.encoder import Encoder
    from claimline.inference.runtime import Runtime

    return Encoder(pretrained("encoder"), Runtime())


@pytest.fixture(scope="session")
def nli(pretrained):
    from claimline.inference.models.nli import Nli
    from claimline.inference.runtime import Runtime

    return Nli(pretrained("nli"), Runtime())


@pytest.fixture(scope="session")
def llm(pretrained):
    from claimline.inference.llm.local import LocalLlm
    from claimline.inference.runtime import Runtime

    return LocalLlm(pretrained("llm"), Runtime())
