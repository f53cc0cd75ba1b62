"""The systems that tune no network: controls, zero-shot LLMs, and the pooled checker under each arguer."""

import pandas as pd

from claimline.arguments.checkers.prompted import PromptedChecker
from claimline.arguments.checkers.settings import CheckerSettings
from claimline.evaluation.controls import OURS, control_predictions
from claimline.evaluation.predictions import rating_rows
from claimline.tasks.checkers import checker_folder, checker_kind
from claimline.tasks.models import runtime_for
from claimline.tasks.rounds import llm_of, with_briefs
from claimline.tasks.rows import to_learn_from
from claimline.tasks.stage import Stage
from claimline.tasks.study.comparing import argued_by, has_larger_llm, read_sample, scored, trained, write_ratings
from claimline.tasks.unseen import gate_unseen


def run(stage: Stage) -> None:
    sample = read_sample(stage)
    gate_unseen(stage, "study", sample[sample["split"] == "test"], "retriever", "checker")
    quoted = argued_by(stage, sample, "extractive")
    roles = {"zero-shot": "llm"} | ({"larger-zero-shot": "larger_llm"} if has_larger_llm(stage) else {})
    llms = {system: PromptedChecker(llm_of(stage, role, runtime_for(stage, "test"))) for system, role in roles.items()}
    tests: list[pd.DataFrame] = []
    for _, view in quoted.groupby("train_domain"):
        test = view[view["split"] == "test"]
        controls = control_predictions(to_learn_from(view, "train"), test, "rating")
        tests += [rating_rows(test, system, controls[system]) for system in ("majority", "tfidf")]
        tests += [scored(llm, view, system) for system, llm in llms.items()]

    registered = checker_kind(stage, "test")
    pooled = registered if registered.settings.kind == "pooled" else checker_kind(stage, "test", CheckerSettings())
    whole = with_briefs(sample, stage.read("data/arguments/rounds.parquet")).groupby("train_domain")
    checkers = {
        "pooled-llm": trained(pooled, argued_by(stage, sample, "llm"), "pooled-llm"),
        "pooled-extractive": trained(pooled, quoted, "pooled-extractive"),
        OURS: ((registered.load(stage.input(checker_folder(str(own), OURS))), view) for own, view in whole),
    }
    validations = []
    for system, each in checkers.items():
        for checker, view in each:
            tests.append(scored(checker, view, system))
            validations.append(scored(checker, view, system, "validation").query("train_domain == test_domain"))
    write_ratings(stage, "data/study/baselines/ratings.parquet", tests)
    write_ratings(stage, "data/study/baselines/validation.parquet", validations)
