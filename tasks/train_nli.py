"""The half-truth paper's own NLI model (appendix A.1). Unless it is asked for, the pretrained one serves."""

import pandas as pd
from sklearn.metrics import f1_score

from claimline.corpora.nli import read_nli_pairs
from claimline.inference.models.classifier import PairClassifier
from claimline.inference.models.classifier_tuning import certain, tune_classifier
from claimline.inference.models.nli import STANCE_OF, Nli
from claimline.methods.detection.settings import NliSettings
from claimline.records import SPLITS
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.training import record_training
from claimline.text.identity import claim_key


def run(stage: Stage) -> None:
    settings, folder = stage.settings(NliSettings), stage.folder("models/nli")
    if not settings.pairs:
        stage.write_text("models/nli/README.txt", "train_nli.pairs is 0, so models.nli is used as it is.\n")
        return
    splits = read_nli_pairs(stage.source("nli"), settings.pairs, settings.held_out)
    for split in SPLITS:
        table = pd.DataFrame(splits[split], columns=["premise", "hypothesis", "label"])
        stage.gate(f"the NLI {split} pairs", table, gates.covers("label", STANCE_OF, "every label has pairs"))
    base = PairClassifier(pretrained(stage, "nli"), runtime_for(stage, "train"))
    examples = [(pair[:2], certain(pair.label, list(STANCE_OF))) for pair in splits["train"]]
    losses = tune_classifier(base, examples, {label: label for label in STANCE_OF}, settings, folder, "NLI model")

    metrics = {}
    for split in ("validation", "test"):
        found = Nli(folder, runtime_for(stage, split)).infer([pair[:2] for pair in splits[split]], "judging")
        totals = pd.DataFrame({"total": [sum(each.probabilities.values()) for each in found]})
        stage.gate("the NLI model's predictions", totals, gates.between("total", 0.999, 1.001))
        gold = [STANCE_OF[pair.label] for pair in splits[split]]
        metrics[f"{split}_macro_f1"] = float(f1_score(gold, [each.stance for each in found], average="macro"))
    record_training(
        stage,
        "models/nli",
        settings,
        base_model=stage.value("models.nli"),
        rows=len(examples),
        rows_available=len(examples),
        keys=(claim_key(pair.hypothesis) or "blank" for pair in splits["train"]),
        metrics=metrics,
        losses=losses,
    )
