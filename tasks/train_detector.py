from sklearn.metrics import f1_score

from claimline import gates
from claimline.detection.detector import Detector
from claimline.detection.settings import DetectorSettings
from claimline.detection.training import train_detector
from claimline.inference.classifier import PairClassifier
from claimline.ratings import VERDICTS
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import keys_of, read_cases, subsample_of, to_learn_from
from claimline.tasks.stage import Stage
from claimline.tasks.training import record_training


def run(stage: Stage) -> None:
    settings, runtime = stage.settings(DetectorSettings), runtime_for(stage, "train")
    claims = read_cases(stage, "data/shortened/sentences.parquet", "detector")
    available = to_learn_from(claims[[bool(case.sentences) for case in claims["case"]]], "train")
    training, validation = subsample_of(available, settings.claims), to_learn_from(claims, "validation")
    whole = gates.covers("verdict", VERDICTS, "every verdict has training claims with a justification")
    stage.gate("the detector's training claims", training, whole)

    base, folder = PairClassifier(pretrained(stage, "detector"), runtime), stage.folder("models/detector")
    losses = train_detector(base, list(training["case"]), list(training["verdict"]), settings, folder)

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
        keys=keys_of(training, validation),
        metrics={"validation_macro_f1": float(score)},
        losses=losses,
    )
