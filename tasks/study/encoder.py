"""The encoder checker on arguments, with and without refinement, and on plain evidence and on claims alone."""

from dataclasses import replace

from claimline.arguments.checkers.briefs import Brief
from claimline.arguments.checkers.encoder import EncoderChecker
from claimline.arguments.checkers.settings import CheckerSettings
from claimline.study.settings import EncoderStudySettings
from claimline.tasks.checkers import checker_kind
from claimline.tasks.stage import Stage
from claimline.tasks.study.comparing import argued_by, has_larger_llm, read_sample, scored, trained, write_ratings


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
        for checker, view in trained(checker_kind(stage, "train", settings, "study_encoder"), views, system):
            assert isinstance(checker, EncoderChecker)
            tables.append(scored(replace(checker, weigher=None), view, system))
            if checker.weigher:
                tables.append(scored(checker, view, f"{system}-weighed"))
    write_ratings(stage, "data/study/encoder/ratings.parquet", tables)
