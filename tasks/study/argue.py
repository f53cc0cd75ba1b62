from claimline.inference.models.nli import Nli
from claimline.methods.rating.settings import ArgumentSettings
from claimline.tasks.support.models import by_runtime, nli_folder
from claimline.tasks.support.rounds import arguing, write_rounds
from claimline.tasks.support.stage import Stage
from claimline.tasks.support.study import has_larger_llm, read_sample


def run(stage: Stage) -> None:
    sample, given = read_sample(stage), stage.settings(ArgumentSettings, "argue")
    parts = [(Nli(nli_folder(stage), runtime), rows) for runtime, rows in by_runtime(stage, sample)]
    for arguer in ("llm", "extractive", *["larger_llm"] * has_larger_llm(stage)):
        kind = "extractive" if arguer == "extractive" else "llm"
        settings = given.model_copy(update={"arguer": kind, "documents": None, "stances": None})
        rounds = (arguing(stage, nli, settings, arguer)(rows) for nli, rows in parts)
        write_rounds(stage, f"data/study/arguments/{arguer}.parquet", rounds, settings)
