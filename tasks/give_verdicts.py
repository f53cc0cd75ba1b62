"""Verdicts on test claims, beside those of the controls. `evaluate` makes the figures."""

from math import nan

import pandas as pd

from claimline.evaluation.controls import OURS, SHUFFLED, control_predictions, shuffled_claims
from claimline.evaluation.verdicts import cites_support, control_rows, part_rows, verdict_rows
from claimline.labels import ALL_VERDICTS, ALLOWED_BY
from claimline.methods.explaining.accounts import accounts_of
from claimline.methods.reading.readings import Question
from claimline.methods.reading.settings import ScoringSettings
from claimline.records import Case, Sentence
from claimline.tasks.support import gates
from claimline.tasks.support.questions import questions_of
from claimline.tasks.support.rows import read_cases, subsample_of, to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.verifier import verifier_of

_CONTROLS_LEARN_FROM = 3000


def run(stage: Stage) -> None:
    size, verifier = stage.settings(ScoringSettings).claims, verifier_of(stage)
    rated = read_cases(stage, "data/shortened/sentences.parquet", "detector")
    labelled = stage.read("data/splits/claims.parquet").query("rating.isna()")
    test = pd.concat([rated.drop(columns="case"), labelled[labelled["unseen"]]]).query("split == 'test'")
    test = pd.concat([subsample_of(rows, size) for _, rows in test.groupby("corpus")], ignore_index=True)
    test["question"] = pd.Series(questions_of(stage, test), dtype=object)
    tables = []
    for corpus, rows in test.groupby("corpus"):
        findings = verifier.verify(list(rows["question"]), f"reading {corpus}")
        cites = (
            cites_support(rows, accounts_of(findings, verifier.detector, verifier.reader))
            if any(map(len, rows["deciding"]))
            else nan
        )
        tables += [verdict_rows(rows, OURS, findings).assign(cites_support=cites), *part_rows(rows, findings)]
        if rows["rating"].notna().all():
            swapped = [
                each._replace(claim=claim) for each, claim in zip(rows["question"], shuffled_claims(rows), strict=True)
            ]
            tables.append(verdict_rows(rows, SHUFFLED, verifier.verify(swapped, "reading shuffled claims")))
        elif len(
            known := subsample_of(to_learn_from(labelled[labelled["corpus"] == corpus], "train"), _CONTROLS_LEARN_FROM)
        ):
            known = known.assign(
                case=list(map(_whole, questions_of(stage, known))), gold=known["source_rating"].map(_last_allowed)
            )
            tables += control_rows(
                rows, control_predictions(known, rows.assign(case=rows["question"].map(_whole)), "gold")
            )
    rated_test = test[test["rating"].notna()].merge(rated[["id", "case"]], on="id")
    tables += control_rows(rated_test, control_predictions(to_learn_from(rated, "train"), rated_test, "verdict"))
    stage.write(
        "data/verdicts/claims.parquet",
        pd.concat(tables, ignore_index=True),
        gates.unique("id", "system"),
        gates.among("verdict", ALL_VERDICTS),
    )
    stage.write("data/verdicts/keys.parquet", test[["id", "key", "corpus", "corpus_title"]], gates.unique("id"))


def _whole(question: Question) -> Case:
    sentences = [Sentence(number, 0, each.source, each.text, 0) for number, each in enumerate(question.documents)]
    return Case(question.claim, sentences, bool(sentences))


def _last_allowed(label: str) -> str:
    return ALLOWED_BY[label][-1]
