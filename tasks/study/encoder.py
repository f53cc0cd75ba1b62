"""The encoder checker on arguments, with and without refinement, and on plain evidence and on claims alone."""

from dataclasses import replace

import pandas as pd

from claimline.evaluation.study.settings import EncoderStudySettings
from claimline.methods.rating.checkers.briefs import Brief, Checker
from claimline.methods.rating.checkers.encoder import EncoderChecker
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.tasks.support.checkers import checker_kind
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import argued_by, has_larger_llm, read_sample, scored, train_and_score, write_ratings


def run(stage: Stage) -> None:
    sample, given = read_sample(stage), stage.settings(EncoderStudySettings).model_dump()
    systems = {
        "claim-only": sample.assign(brief=sample["claim"].map(Brief)),
        "encoder-on-evidence": argued_by(stage, sample, "extractive"),
        "encoder-unrefined": argued_by(stage, sample, "llm", refined=False),
        "encoder": argued_by(stage, sample, "llm"),
    }
    if has_larger_llm(stage):
        systems["larger-encoder"] = argued_by(stage, sample, "larger_llm")
    tables = []
    for system, views in systems.items():
        settings = CheckerSettings(**given, kind="encoder", combine="learned" if system == "encoder" else "vote")
        tables += train_and_score(checker_kind(stage, "train", settings, "study_encoder"), views, system, _each_way)
    write_ratings(stage, "data/study/encoder/ratings.parquet", tables)


def _each_way(checker: Checker, view: pd.DataFrame, system: str) -> list[pd.DataFrame]:
    assert isinstance(checker, EncoderChecker)
    voted = scored(replace(checker, weigher=None), view, system)
    return [voted, scored(checker, view, f"{system}-weighed")] if checker.weigher else [voted]
