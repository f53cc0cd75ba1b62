import json
import shutil

import pandas as pd

from claimline.checking.chain import Chain
from claimline.checking.manifest import CHAIN
from claimline.checking.pipeline import SECTIONS
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.evaluation.controls import OURS
from claimline.inference.llm.settings import LlmSettings
from claimline.inference.models.files import copy_model
from claimline.labels import ALL_VERDICTS, UNVERIFIED, VERDICT_OF
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.settings import EditSettings
from claimline.methods.rating.checkers.kinds import keeps_base
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.settings import ArgumentSettings
from claimline.registry.bundling import copy_code, write_cards, write_manifests
from claimline.registry.example import EXAMPLE
from claimline.tasks.support import gates
from claimline.tasks.support.checkers import checker_folder
from claimline.tasks.support.ingredients import ingredients_of
from claimline.tasks.support.models import nli_folder, pretrained
from claimline.tasks.support.stage import Stage

# A subsample's size and the places of files have no bearing on a result.
_OF_THE_RUN = {"claims", "roles_archive", "constituents_archive"}


def run(stage: Stage) -> None:
    folder = stage.folder("models/bundle")
    settings = {name: stage.settings(shape, name) for name, shape in SECTIONS.items()}
    roles = {"encoder": "encoder", "reader": "reader"}
    copy_model(nli_folder(stage), folder / "nli")
    llms = {role: stage.value(f"models.{role}") for role in ("llm", "second_reader")}
    asked = {"llm": stage.settings(ArgumentSettings, "argue").arguer == "llm", "second_reader": llms["second_reader"]}
    for role in filter(asked.get, asked):
        settings[role] = llm = stage.settings(LlmSettings, role)
        roles |= {} if llm.served else {role: role}
    if keeps_base(stage.settings(CheckerSettings, "train_checker")):
        roles["checker_base"] = "checker"
    if stage.settings(EditSettings, "edit").masker == "paper":
        settings["train_tagger"] = stage.settings(TaggerSettings, "train_tagger")
        shutil.copytree(stage.input("models/tagger"), folder / "tagger")
    for name, role in roles.items():
        copy_model(pretrained(stage, role), folder / name)
    served = {"retriever": f"models/retriever/{ALL_DOMAINS}", "checker": checker_folder(ALL_DOMAINS, OURS)}
    for part in ("retriever", "checker", "detector", "judge", "editor", "ranker", "spotter"):
        trained = stage.input(served.get(part, f"models/{part}"))
        shutil.copytree(trained, folder / part, ignore=shutil.ignore_patterns("left_out.parquet"))
    for part in served:
        for record in ("training.json", "trained_on.parquet"):
            shutil.copy(stage.input(f"models/{part}/{record}"), folder / part)
    copy_code(folder / "code")
    values = {name: section.model_dump(exclude=_OF_THE_RUN) for name, section in settings.items()}
    metrics = json.loads(stage.input("reports/metrics.json").read_bytes())
    write_manifests(folder, stage.value("profile"), values, metrics, llms)
    bases = {name: stage.value(f"models.{role}") for name, role in (roles | {"nli": "nli"}).items()}
    write_cards(folder, metrics, ingredients_of(stage, bases))

    chain = Chain(folder / f"{CHAIN}.json", "unregistered", stage.value("runtime.device"))
    results = pd.DataFrame(chain.predict([EXAMPLE]))
    stage.gate(
        "the bundle's spotter",
        pd.DataFrame({"worthy": chain.spot([str(EXAMPLE["claim"])])}),
        gates.among("worthy", [True, False], "the spotter answers"),
    )
    stage.gate(
        "the bundle's prediction",
        results.assign(within=results["rating"].map(VERDICT_OF).fillna(UNVERIFIED) == results["verdict"]),
        gates.among("verdict", ALL_VERDICTS),
        gates.among("within", [True], "the rating lies within the verdict"),
    )
