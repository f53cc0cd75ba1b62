"""The systems that tune no network: controls, zero-shot LLMs, and the pooled checker under each arguer."""

import pandas as pd

from claimline.evaluation.controls import OURS, control_predictions
from claimline.evaluation.predictions import rating_rows
from claimline.methods.rating.checkers.briefs import Checker
from claimline.methods.rating.checkers.prompted import PromptedChecker
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.tasks.support.checkers import checker_folder, checker_kind
from claimline.tasks.support.llms import llm_of
from claimline.tasks.support.models import runtime_for
from claimline.tasks.support.rounds import with_briefs
from claimline.tasks.support.rows import to_learn_from
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import argued_by, has_larger_llm, read_sample, scored, train_and_score, write_ratings
from claimline.tasks.support.unseen import gate_unseen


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
    tables = train_and_score(pooled, argued_by(stage, sample, "llm"), "pooled-llm", _on_both_splits)
    tables += train_and_score(pooled, quoted, "pooled-extractive", _on_both_splits)
    for domain, view in with_briefs(sample, stage.read("data/arguments/rounds.parquet")).groupby("train_domain"):
        tables += _on_both_splits(registered.load(stage.input(checker_folder(str(domain), OURS))), view, OURS)
    write_ratings(stage, "data/study/baselines/ratings.parquet", [*tests, *tables[::2]])
    write_ratings(stage, "data/study/baselines/validation.parquet", tables[1::2])


def _on_both_splits(checker: Checker, view: pd.DataFrame, system: str) -> list[pd.DataFrame]:
    """The test claims of every domain, then the validation claims of its own."""
    validation = scored(checker, view, system, "validation").query("train_domain == test_domain")
    return [scored(checker, view, system), validation]
