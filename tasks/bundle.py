import json
import shutil
import warnings

import pandas as pd

from claimline import gates
from claimline.arguments.settings import ArgumentSettings
from claimline.checking.chain import Chain
from claimline.checking.manifest import CHAIN
from claimline.checking.settings import ReviewSettings
from claimline.detection.settings import ShorteningSettings
from claimline.editing.settings import EditSettings
from claimline.evidence.settings import RetrievalSettings
from claimline.inference.files import copy_model
from claimline.ratings import RATINGS, VERDICTS
from claimline.registry.bundling import copy_code, write_manifests
from claimline.registry.signature import EXAMPLE
from claimline.settings import Settings
from claimline.tasks.models import pretrained
from claimline.tasks.stage import Stage

_SECTIONS: dict[str, type[Settings]] = {
    "retrieve": RetrievalSettings,
    "argue": ArgumentSettings,
    "shorten": ShorteningSettings,
    "edit": EditSettings,
    "bundle": ReviewSettings,
}


def run(stage: Stage) -> None:
    folder = stage.folder("models/bundle")
    for role in ("encoder", "nli", "llm"):
        copy_model(pretrained(stage, role), folder / role)
    for part in ("retriever", "checker", "detector", "editor"):
        shutil.copytree(stage.input(f"models/{part}"), folder / part)
    copy_code(folder / "code")
    # `claims` sizes a run's subsample, and has no bearing on a result.
    settings = {name: stage.settings(shape, name).model_dump(exclude={"claims"}) for name, shape in _SECTIONS.items()}
    metrics = json.loads(stage.input("reports/metrics.json").read_bytes())
    write_manifests(folder, stage.value("profile"), settings, metrics)

    with warnings.catch_warnings(action="ignore"):
        chain = Chain(folder / f"{CHAIN}.json", "unregistered")
    # The claim is among its own evidence, so that it bears whatever the retriever's threshold.
    result = chain.check(str(EXAMPLE["claim"]), [*EXAMPLE["evidence"], str(EXAMPLE["claim"])])
    stage.gate(
        "the bundle's prediction",
        pd.DataFrame([result]),
        gates.among("verdict", VERDICTS),
        gates.among("rating", RATINGS),
    )
