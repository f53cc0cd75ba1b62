import json

import pandas as pd

from claimline import gates
from claimline.arguments.checker import Checker
from claimline.detection.detector import Detector
from claimline.evaluation.caveats import caveats
from claimline.evaluation.figures import argument_figures, checker_figures, detector_figures, editor_figures
from claimline.evaluation.predictions import checker_predictions, detector_predictions, editor_predictions
from claimline.evaluation.settings import EvaluationSettings
from claimline.inference.encoder import Encoder
from claimline.ratings import RATINGS, VERDICTS
from claimline.sources.completeness import liar_shortfalls
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import read_cases, to_learn_from
from claimline.tasks.stage import Stage
from claimline.tasks.statements import read_statements

_FORMAT = 1
_PARTS = ("retriever", "checker", "detector", "editor")


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(EvaluationSettings), runtime_for(stage, "test")
    checker, detector = Checker.load(stage.input("models/checker")), Detector(stage.input("models/detector"), runtime)
    rated, detected = (
        read_statements(stage, checker.reads),
        read_cases(stage, "data/shortened/sentences.parquet", "detector"),
    )
    rated_test, detected_test = (claims[claims["split"] == "test"] for claims in (rated, detected))
    edited = detected.merge(stage.read("data/edits/claims.parquet")[["id", "edited"]], on="id")
    gate_unseen(stage, "checker", rated_test, "retriever", "checker")
    gate_unseen(stage, "detector", detected_test, "retriever", "detector")
    gate_unseen(stage, "editor", edited, "retriever", "detector", "editor")

    encoder = Encoder(pretrained(stage, "encoder"), runtime)
    ratings = checker_predictions(checker, encoder, to_learn_from(rated, "train"), rated_test)
    once = gates.unique("id", "system", "train_domain", "test_domain")
    stage.write("reports/predictions/checker.parquet", ratings, once, gates.among("predicted", RATINGS))
    verdicts = detector_predictions(detector, to_learn_from(detected, "train"), detected_test)
    once = gates.unique("id", "system")
    stage.write("reports/predictions/detector.parquet", verdicts, once, gates.among("predicted", VERDICTS))
    edits = editor_predictions(detector, edited)
    stage.write("reports/predictions/editor.parquet", edits, gates.unique("id", "system"), gates.filled("claim"))

    training = {part: json.loads(stage.input(f"models/{part}/training.json").read_bytes()) for part in _PARTS}
    corpora, profile = sorted(set(rated["corpus"])), stage.value("profile")
    metrics = {
        "format": _FORMAT,
        "profile": profile,
        "resamples": settings.resamples,
        "checker_corpora": corpora,
        "detector": detector_figures(verdicts, settings),
        "checker": checker_figures(ratings, settings),
        "arguments": argument_figures(stage.read("data/arguments/rounds.parquet"), settings),
        "editor": editor_figures(edits, settings),
        "training": {part: {"rows": own["rows"], **own["metrics"]} for part, own in training.items()},
    }
    pairs = set(stage.read("data/roles/pairs.parquet")["file"])
    metrics["caveats"] = [
        *liar_shortfalls(detected.loc[detected["corpus"] == "liar_plus", "split"], profile),
        *caveats(metrics, pairs, training),
    ]
    stage.write_json("reports/metrics.json", metrics)


def gate_unseen(stage: Stage, model: str, scored: pd.DataFrame, *parts: str) -> None:
    """Goes by what each part recorded when it trained, not by the splits that it was meant to keep to."""
    seen = {part: scored["key"].isin(stage.read(f"models/{part}/trained_on.parquet")["key"]) for part in parts}
    stage.gate(
        f"the {model}'s test claims",
        scored[["id"]].assign(**{f"seen_by_{part}": own for part, own in seen.items()}),
        *(gates.among(f"seen_by_{part}", [False], f"the {part} learned from none of them") for part in parts),
    )
