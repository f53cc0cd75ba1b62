"""The seq2seq checker on arguments, with and without refinement."""

from claimline.evaluation.study.settings import Seq2seqStudySettings
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.tasks.support.checkers import checker_kind
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import argued_by, has_larger_llm, read_sample, scored, train_and_score, write_ratings


def run(stage: Stage) -> None:
    sample = read_sample(stage)
    settings = CheckerSettings(**stage.settings(Seq2seqStudySettings).model_dump(), kind="seq2seq")
    kind = checker_kind(stage, "train", settings, "study_seq2seq")
    systems = {
        "seq2seq-unrefined": argued_by(stage, sample, "llm", refined=False),
        "seq2seq": argued_by(stage, sample, "llm"),
    }
    if has_larger_llm(stage):
        systems["larger-seq2seq"] = argued_by(stage, sample, "larger_llm")
    tables = [
        table
        for system, views in systems.items()
        for table in train_and_score(kind, views, system, lambda *arguments: [scored(*arguments)])
    ]
    write_ratings(stage, "data/study/seq2seq/ratings.parquet", tables)
