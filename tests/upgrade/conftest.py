import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from batches import drop, rated_rows
from installed import released_code
from programs import CHECKOUT, run, set_params
from schedules import Schedule
from tiny_models import QUICK

RELEASE = "f5630f1"
SINCE_THE_RELEASE = ("read_evidence", "give_verdicts", "gather_corrections")


@pytest.fixture(scope="session")
def released(tmp_path_factory, tiny_models):
    """What the release wrote and said: a champion, a challenger with its quarantine, reviews and a resume file."""
    folder = tmp_path_factory.mktemp("released")
    # With no margin, the second version falls short somewhere.
    parameters = QUICK | {"models": tiny_models, "promotion": {"margin": 0, "confidence_margin": 0, "chance": 0}}
    parameters = {name: section for name, section in parameters.items() if name not in SINCE_THE_RELEASE}
    parameters["models"] = {role: name for role, name in tiny_models.items() if role != "reader"}
    (folder / "given.json").write_text(json.dumps({"parameters": parameters, "batch": rated_rows(300, 40)}))
    claims = [{"claim": row["claim"], "evidence": [row["evidence"]]} for row in rated_rows(0, 18)]
    (folder / "claims.json").write_text(json.dumps([*claims, {"claim": " ", "evidence": ["Some text."]}]))
    path = os.pathsep.join(map(str, [released_code(RELEASE, folder / "code"), CHECKOUT / "tests/support"]))
    run(sys.executable, Path(__file__).with_name("as_released.py"), cwd=folder, PYTHONPATH=path)
    said = json.loads((folder / "said.json").read_text())
    return SimpleNamespace(folder=folder, workspace=folder / "workspace", claims=folder / "claims.json", **said)


@pytest.fixture(scope="session")
def upgraded(released, tmp_path_factory, tiny_models):
    """A copy in which today's code has learned a new batch on its schedule, with margins that let it through."""
    workspace = shutil.copytree(released.workspace, tmp_path_factory.mktemp("upgraded") / "workspace")
    set_params(workspace, promotion={"margin": 1, "confidence_margin": 1})
    set_params(workspace, models={"reader": tiny_models["reader"]}, **{name: QUICK[name] for name in SINCE_THE_RELEASE})
    drop(workspace, "clean.csv", rated_rows(100, 20))
    before, schedule = (workspace / "params.yaml").read_text(), Schedule(workspace)
    with schedule.serving("0 3 29 2 *"):
        schedule.run_now()
        prefect = {kind: schedule.ask(f"{kind}/filter") for kind in ("deployments", "artifacts")}
    return SimpleNamespace(
        workspace=workspace,
        params=before,
        summary=schedule.runs[0],
        events=schedule.events,
        log=schedule.log.read_text(),
        **prefect,
    )
