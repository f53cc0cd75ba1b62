import pandas as pd

from claimline.evaluation.controls import OURS
from claimline.evaluation.edits import control_edits
from claimline.methods.editing.settings import JudgeSettings
from claimline.tasks.support import gates
from claimline.tasks.support.judging import judge
from claimline.tasks.support.rows import subsample_of
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    edits, size = stage.read("data/edits/claims.parquet"), stage.settings(JudgeSettings).controls
    wrong = edits[edits["corpus"] != "fever_supported"].groupby("corpus")
    controls = [control_edits(subsample_of(rows, size)) for _, rows in wrong]
    table = judge(stage, pd.concat([edits.assign(system=OURS), *controls], ignore_index=True))
    stage.write(
        "data/judged/edits.parquet", table, gates.unique("id", "system"), gates.among("supported", [True, False])
    )
