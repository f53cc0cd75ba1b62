from dataclasses import replace

import pandas as pd
from sklearn.metrics import f1_score

from claimline.corpora.incoming.lots import in_whole_lots
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.labels import VERDICTS
from claimline.methods.detection.detector import Rated, TrainingSet
from claimline.methods.detection.kinds import load_detector, new_detector
from claimline.methods.detection.lessons import lesson_pairs
from claimline.methods.detection.reserve import is_reserved
from claimline.methods.detection.settings import DetectorSettings
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.new_evidence import swapped, with_others_justification
from claimline.tasks.support.rows import keys_of, read_cases, subsample_of, to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training

_CLAIMS_FOR_EACH_MISMATCH = 10


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(DetectorSettings), runtime_for(stage, "train")
    claims = read_cases(stage, "data/shortened/sentences.parquet", "detector")
    claims = claims[[bool(case.sentences) for case in claims["case"]]]
    # A reviewer may rate a claim from their own knowledge, beside whatever a search attached to it.
    claims = claims[(claims["corpus"] != INCOMING_CORPUS) | claims["case"].map(lambda case: case.bears)]
    available, validation = (to_learn_from(claims, split) for split in ("train", "validation"))
    available = available[(available["corpus"] != "liar_plus") | ~available["key"].map(is_reserved)]
    training = subsample_of(in_whole_lots(available, settings.retune_after), settings.claims)
    for name, rows in {"training": training, "validation": validation}.items():
        whole = gates.covers("verdict", VERDICTS, f"every verdict has {name} claims with a justification")
        stage.gate(f"the detector's {name} claims", rows, whole)

    others = subsample_of(swapped(training, "case", same_topic=True), len(training) // _CLAIMS_FOR_EACH_MISMATCH)
    data = TrainingSet(
        claims=_rated(available),
        subsample=_rated(training),
        mismatched=[replace(case, claim=claim) for case, claim in zip(others["case"], others["claim"], strict=True)],
        validation=_rated(validation),
        mismatched_validation=list(with_others_justification(stage, validation, same_topic=True)["case"]),
        lessons=lesson_pairs(settings.lessons, settings.seed),
    )
    folder = stage.folder("models/detector")
    losses = new_detector(settings.kind, folder, runtime).train(data, pretrained(stage, "detector"), settings)

    found = load_detector(folder, runtime).detect(list(validation["case"]))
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
