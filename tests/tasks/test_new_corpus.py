"""A corpus that a later release adds, by one module and one line, in a workspace that was made before it."""

import json
import sys

import pandas as pd
import pytest

from batches import rated_rows
from claimline.corpora.support.catalogue import CORPORA
from claimline.tasks.support.code import GRAPHS, sources_of
from claimline.text.yaml import read_yaml
from installed import copy_of_package
from programs import CHECKOUT, replace_in, run, set_params
from tiny_models import QUICK

DESK = """
import json

from claimline.corpora.support.claims import ClaimSet, SourceClaim
from claimline.corpora.support.corpus import Corpus
from claimline.records import Document


def read(folder, spellings, documents):
    claims = ClaimSet()
    for number, row in enumerate(json.loads((folder / "desk.json").read_text())):
        claim = SourceClaim(f"desk-{number}", "desk", row["claim"], row["rating"], row["split"], "desk.json", number)
        claim.documents = [Document("archive", row["evidence"])]
        claims.add(claim)
    return [claims]


CORPUS = Corpus(
    title="Desk", credit="the desk", terms="internal",
    trains=["detector"], files=["*.json"], obtain="", read_claims=read
)
"""
RUN = """
import shutil
from importlib import import_module
from pathlib import Path
from claimline.flows.planning import make_plan
from claimline.tasks.support.stage import Stage

plan = make_plan(Path.cwd(), [])
shutil.copy("desk.json", "data/sources/desk")
for name in plan.may_run:
    with Stage(name) as stage:
        import_module(f"claimline.tasks.{name}").run(stage)
"""


def test_every_corpus_is_read_by_some_stage():
    stages = [stage for graph in GRAPHS for stage in read_yaml(CHECKOUT / graph)["stages"].values()]
    assert {name for stage in stages for name in sources_of(stage)} == set(CORPORA)
    reading = sources_of(read_yaml(CHECKOUT / "dvc.yaml")["stages"]["ingest_claims"])
    assert {name for name, corpus in CORPORA.items() if corpus.read_claims} <= set(reading)


@pytest.mark.slow
def test_it_reaches_the_detector_its_figures_and_the_card(tiny_workspace, tmp_path):
    package = copy_of_package(tmp_path / "site")
    (package / "corpora/desk.py").write_text(DESK)
    line = "      - ${sources.multifc}\n"
    replace_in(package / "resources/workspace/dvc.yaml", line, f"{line}      - ${{sources.desk}}\n")
    set_params(tiny_workspace, **QUICK)
    scored = (tiny_workspace / "data/sample/liar_plus/test2.tsv").read_text().split("\t")[3]
    rows = [row | {"split": "test" if at >= 24 else "train"} for at, row in enumerate(rated_rows(0, 30))]
    rows.insert(0, {"claim": scored, "evidence": scored, "rating": "true", "split": "train"})
    (tiny_workspace / "desk.json").write_text(json.dumps(rows))

    said = run(sys.executable, "-c", RUN, cwd=tiny_workspace, PYTHONPATH=str(package.parent)).stderr
    assert "sources.desk is new, and is data/sources/desk." in said
    claims = pd.read_parquet("data/topics/claims.parquet").query("corpus == 'desk'")
    learned = claims["key"].isin(pd.read_parquet("models/detector/trained_on.parquet")["key"])
    assert list(claims.loc[learned, "id"]) == [f"desk-{number}" for number in range(1, 25)]
    cards = {path.stem: path.read_text() for path in tiny_workspace.glob("models/bundle/*.md")}
    assert {name for name, card in cards.items() if "| Desk (the desk) | internal |" not in card} == {
        "claimline-checker"
    }
    assert "| detector: macro-F1, Desk | 6 |" in cards["claimline"]
