"""The half-truth paper's Table 2, its controls, and the same transformer on LIAR-PLUS as published."""

from collections.abc import Sequence

import pandas as pd

from claimline.corpora.liar_plus import published_justifications
from claimline.corpora.word_vectors import vector_file
from claimline.evaluation.controls import control_predictions
from claimline.evaluation.study.settings import DetectorStudySettings
from claimline.evaluation.study.word_models import from_encoder, from_file, word_model_predictions
from claimline.inference.models.classifier import Pair, PairClassifier
from claimline.inference.models.classifier_tuning import certain, tune_classifier
from claimline.inference.models.encoder import Encoder
from claimline.labels import NLI_LABEL_OF, VERDICTS
from claimline.methods.detection.swapping import partners
from claimline.records import Case, Sentence
from claimline.tasks.support import gates
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.rows import subsample_of, to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import scratch_folder

_TEXTS = {"whole": "justification", "shortened": "shortened_justification", "context": "context_justification"}


def run(stage: Stage) -> None:
    marks = stage.read("data/splits/claims.parquet")[["id", "key", "fit_own"]]
    claims = stage.read("data/study/liar_plus_plus/claims.parquet").merge(marks, on="id")
    claims["published"] = claims["id"].map(published_justifications(stage.source("liar_plus")))
    training = to_learn_from(claims[claims["justification"] != ""], "train")
    training, test = (
        subsample_of(training, stage.settings(DetectorStudySettings).claims),
        claims.query("split == 'test'"),
    )
    stage.gate("the training claims", training, gates.covers("verdict", VERDICTS, "every verdict has claims"))

    path, encoder = (
        vector_file(stage.source("word_vectors")),
        Encoder(pretrained(stage, "encoder"), runtime_for(stage, "test")),
    )
    mean = from_file(path, [*claims["claim"], *claims["justification"]]) if path else from_encoder(encoder)
    found = control_predictions(_with_cases(training), _with_cases(test), "verdict")
    for name, column in _TEXTS.items():
        known, new = _pairs(training, column), _pairs(test, column)
        if name != "context":
            models = word_model_predictions(mean, known, list(training["verdict"]), new)
            found |= {f"{model}-{name}": predicted for model, predicted in models.items()}
        tests = [new, _shuffled(new, list(test["key"]))] if name == "whole" else [new]
        verdicts = _transformer(stage, name, training, column, tests)
        found |= zip((f"transformer-{name}", "shuffled-claims"), verdicts, strict=False)
    tables = [_rows(test, system, predicted) for system, predicted in found.items()]

    published, test = (rows[rows["published"].notna()] for rows in (training, test))
    (verdicts_as_published,) = _transformer(stage, "published", published, "published", [_pairs(test, "published")])
    stage.write(
        "data/study/detectors/verdicts.parquet",
        pd.concat([*tables, _rows(test, "transformer-published", verdicts_as_published)], ignore_index=True),
        gates.unique("id", "system"),
        gates.among("predicted", VERDICTS),
    )
    record = {
        "word_vectors": path and path.name,
        "claims": len(training),
        "model": stage.value("models.study_detector"),
    }
    stage.write_json("data/study/detectors/training.json", record)


def _transformer(
    stage: Stage, name: str, training: pd.DataFrame, column: str, tests: Sequence[Sequence[Pair]]
) -> list[list[str]]:
    """As in the paper: three classes, and nothing but LIAR-PLUS."""
    base = PairClassifier(pretrained(stage, "study_detector"), runtime_for(stage, "train"))
    examples = list(
        zip(_pairs(training, column), (certain(verdict, VERDICTS) for verdict in training["verdict"]), strict=True)
    )
    with scratch_folder() as folder:
        tune_classifier(
            base, examples, NLI_LABEL_OF, stage.settings(DetectorStudySettings), folder, f"detector, {name}"
        )
        tuned = PairClassifier(folder, runtime_for(stage, "test"))
        return [[max(row, key=row.__getitem__) for row in tuned.classify(pairs, "detecting")] for pairs in tests]


def _pairs(claims: pd.DataFrame, column: str) -> list[Pair]:
    return list(zip(claims[column], claims["claim"], strict=True))


def _shuffled(pairs: Sequence[Pair], keys: Sequence[str]) -> list[Pair]:
    other = partners(keys, [""] * len(keys))
    return [(evidence, pairs[other.get(row, row)][1]) for row, (evidence, _) in enumerate(pairs)]


def _with_cases(claims: pd.DataFrame) -> pd.DataFrame:
    pairs = _pairs(claims, "justification")
    return claims.assign(case=[Case(claim, [Sentence(0, 0, "", text, 1)], True) for text, claim in pairs])


def _rows(claims: pd.DataFrame, system: str, predicted: list[str]) -> pd.DataFrame:
    rows = claims[["id"]].assign(system=system, corpus="liar_plus", gold=claims["verdict"], predicted=predicted)
    return rows.assign(source_rating=claims["source_rating"])
