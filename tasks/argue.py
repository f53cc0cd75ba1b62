"""Every round of every argument. A row marked `final` and not `dropped` is one that the checker may read."""

import pandas as pd

from claimline import gates
from claimline.arguments.arguing import argue
from claimline.arguments.settings import ArgumentSettings
from claimline.inference.llm import Llm
from claimline.inference.nli import Nli
from claimline.tasks.models import pretrained, runtime_for
from claimline.tasks.rows import read_cases, subsample_of
from claimline.tasks.stage import Stage

_COLUMNS = ["id", "document", "source", "evidence", "round", "text", "feedback", "aligned", "final", "dropped"]


def run(stage: Stage) -> None:
    settings = stage.settings(ArgumentSettings)
    claims = subsample_of(read_cases(stage, "data/evidence/sentences.parquet", "checker"), settings.claims)
    rounds = []
    for is_test, rows in claims.groupby(claims["split"] == "test"):
        runtime = runtime_for(stage, "test" if is_test else "train")
        llm, nli = Llm(pretrained(stage, "llm"), runtime), Nli(pretrained(stage, "nli"), runtime)
        for claim_id, arguments in zip(rows["id"], argue(list(rows["case"]), llm, nli, settings), strict=True):
            for each in arguments:
                for number, (text, feedback) in enumerate(each.rounds):
                    final = number == len(each.rounds) - 1
                    place = (claim_id, each.document, each.source, each.evidence, number)
                    rounds.append((*place, text, feedback.text, feedback.aligned, final, final and each.dropped))
    stage.write(
        "data/arguments/rounds.parquet",
        pd.DataFrame(rounds, columns=_COLUMNS),
        gates.rows_at_least(1, "some claim among argue.claims has a document that bears on it"),
        gates.unique("id", "document", "round"),
        gates.filled("text"),
        gates.filled("feedback"),
        gates.between("round", 0, settings.refinements),
    )
