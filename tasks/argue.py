from claimline.arguments.settings import ArgumentSettings
from claimline.tasks.models import by_runtime
from claimline.tasks.rounds import argue_rounds, write_rounds
from claimline.tasks.rows import read_case_parts, read_serving
from claimline.tasks.stage import Stage

_EVIDENCE = ("data/evidence/sentences.parquet", "data/evidence/by_domain.parquet")


def run(stage: Stage) -> None:
    settings = stage.settings(ArgumentSettings)
    rounds = (
        part
        for runtime, claims in by_runtime(stage, read_serving(stage, "checker"))
        for part in argue_rounds(stage, runtime, read_case_parts(stage, claims, *_EVIDENCE), settings)
    )
    write_rounds(stage, "data/arguments/rounds.parquet", rounds, settings)
