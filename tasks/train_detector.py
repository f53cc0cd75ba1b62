from dataclasses import replace

import pandas as pd
from sklearn.metrics import f1_score

from claimline import gates
from claimline.detection.detector import Detector
from claimline.detection.settings import DetectorSettings
from claimline.detection.training import Rated, calibrate, fit_lexical, tune_network
from claimline.inference.classifier import PairClassifier
from claimline.ratings import VERDICTS
from claimline.sources.batches import CORPUS
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.new_evidence import swapped, with_others_justification
from claimline.tasks.rows import keys_of, read_cases, subsample_of, to_learn_from
from claimline.tasks.stage import Stage
from claimline.tasks.training import record_training

_CLAIMS_FOR_EACH_MISMATCH = 10


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(DetectorSettings), runtime_for(stage, "train")
    claims = read_cases(stage, "data/shortened/sentences.parquet", "detector")
    claims = claims[[bool(case.sentences) for case in claims["case"]]]
    # A reviewer may rate a claim from their own knowledge, beside whatever a search attached to it.
    claims = claims[(claims["corpus"] != CORPUS) | claims["case"].map(lambda case: case.bears)]
    available, validation = (to_learn_from(claims, split) for split in ("train", "validation"))
    training = subsample_of(available, settings.claims)
    for name, rows in {"training": training, "validation": validation}.items():
        whole = gates.covers("verdict", VERDICTS, f"every verdict has {name} claims with a justification")
        stage.gate(f"the detector's {name} claims", rows, whole)

    base, folder = PairClassifier(pretrained(stage, "detector"), runtime), stage.folder("models/detector")
    others = subsample_of(swapped(training, "case", same_topic=True), len(training) // _CLAIMS_FOR_EACH_MISMATCH)
    mismatched = [replace(case, claim=claim) for case, claim in zip(others["case"], others["claim"], strict=True)]
    losses = tune_network(base, _rated(training), mismatched, settings, folder)
    fit_lexical(_rated(available), folder)
    others = with_others_justification(stage, validation, same_topic=True)
    calibrate(PairClassifier(folder, runtime), _rated(validation), list(others["case"]), settings)

    found = Detector(folder, runtime).detect(list(validation["case"]))
    stage.gate(
        "the detector's predictions",
        validation[["id"]].assign(total=[sum(each.probabilities.values()) for each in found]),
        gates.between("total", 0.999, 1.001, "the reloaded detector gives probabilities that sum to 1"),
    )
    score = f1_score(validation["verdict"], [each.likeliest for each in found], average="macro")
    record_training(
        stage,
        "models/detector",
        settings,
        base_model=stage.value("models.detector"),
        rows=len(training),
        rows_available=len(available),
        keys=keys_of(available, validation),
        metrics={"validation_macro_f1": float(score)},
        losses=losses,
    )


def _rated(claims: pd.DataFrame) -> Rated:
    return Rated(list(claims["case"]), list(claims["source_rating"]))
