import json

import pandas as pd

from claimline.evaluation.caveats import evidence_caveats
from claimline.evaluation.edits import editor_figures
from claimline.evaluation.figures import cross_domain_figures
from claimline.evaluation.settings import EvaluationSettings
from claimline.evaluation.study.detection_figures import detection_figures, shortening_figures
from claimline.evaluation.study.detection_tables import DETECTORS
from claimline.evaluation.study.figures import alignment_figures, arguer_figures, gain_figures, recall_figures
from claimline.evaluation.study.report import render_study
from claimline.evaluation.study.tables import SYSTEMS
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage

_FORMAT = 1


def run(stage: Stage) -> None:
    settings, profile = stage.settings(EvaluationSettings, "evaluate"), stage.value("profile")
    parts = (stage.read(f"data/study/{part}/ratings.parquet") for part in ("baselines", "encoder", "seq2seq"))
    ratings = pd.concat(parts, ignore_index=True)
    systems = ratings["system"].nunique()
    stage.write(
        "reports/study/predictions/checker.parquet",
        ratings,
        gates.unique("id", "system", "train_domain", "test_domain"),
        gates.covers("system", SYSTEMS, "every system was scored"),
    )
    cells = ratings.groupby(["id", "train_domain", "test_domain"], as_index=False).size()
    stage.gate("the comparison", cells, gates.between("size", systems, systems, "every system rated the same claims"))
    arguments, rulings = (
        stage.read("data/study/judges/arguments.parquet"),
        stage.read("data/study/retrieval/rulings.parquet"),
    )
    stage.write("reports/study/predictions/arguments.parquet", arguments, gates.among("judge", ["nli", "llm"]))
    stage.write("reports/study/predictions/retriever.parquet", rulings, gates.unique("id", "system"))
    verdicts = stage.read("data/study/detectors/verdicts.parquet")
    every = gates.covers("system", DETECTORS, "every detector was scored")
    stage.write("reports/study/predictions/detector.parquet", verdicts, every)
    edits = stage.read("data/study/editors/edits.parquet")
    stage.write("reports/study/predictions/editor.parquet", edits, gates.unique("id", "corpus", "system"))
    detectors = json.loads(stage.input("data/study/detectors/training.json").read_bytes())

    claims = stage.read("data/study/sample/claims.parquet")
    sizes = claims[claims["split"] == "train"].groupby("train_domain").size()
    documents = stage.value("study.documents")
    metrics = {
        "format": _FORMAT,
        "profile": profile,
        "resamples": settings.resamples,
        # The registered method learns from more claims than the rest, so its gain over them would mislead.
        "checker": cross_domain_figures(ratings, settings, gains=False),
        "gains": gain_figures(ratings, settings),
        "arguers": arguer_figures(stage.read("data/study/baselines/validation.parquet"), settings),
        "alignment": alignment_figures(arguments, settings),
        "retrieval": recall_figures(rulings, settings),
        "detector": detection_figures(verdicts, settings),
        "shortening": shortening_figures(stage.read("data/study/shortening/rulings.parquet"), settings),
        "editor": editor_figures(edits, settings),
        "caveats": [
            *evidence_caveats(profile, set(claims["corpus"])),
            f"Apart from the registered method, a system learns from {sizes.min():,} to {sizes.max():,} claims a domain"
            + (f", and reads up to {documents} of a claim's documents." if documents else "."),
            *["PolitiHop is not there, or holds no new claim, so retrieval is not scored."] * rulings.empty,
            f"The detectors learn from {detectors['claims']:,} claims. Their transformer is "
            f"{detectors['model'].partition('@')[0]}, and their word vectors are "
            f"{detectors['word_vectors'] or 'the word pieces of models.encoder, which stand in for GloVe'}.",
            "Disinfo-debunk is judged by the detector that also picks the paper's edits. Support is not.",
        ],
    }
    stage.write_json("reports/study/metrics.json", metrics)
    stage.write_text("reports/study/index.html", render_study(metrics))
