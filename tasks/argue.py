from claimline.arguments.settings import ArgumentSettings
from claimline.tasks.rounds import argue_rounds, write_rounds
from claimline.tasks.stage import Stage
from claimline.tasks.views import read_views


def run(stage: Stage) -> None:
    settings = stage.settings(ArgumentSettings)
    write_rounds(stage, "data/arguments/rounds.parquet", argue_rounds(stage, read_views(stage), settings), settings)
