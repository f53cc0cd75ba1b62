import json

import pandas as pd

from claimline.corpora.ewt_propbank import CORPUS, read_treebank
from claimline.records import SPLITS
from claimline.system.fingerprints import PACKAGE
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage


def run(stage: Stage) -> None:
    folder = stage.source("ewt_propbank")
    stand_in = not CORPUS.is_in(folder)
    splits = read_treebank(PACKAGE / "resources/workspace/sample/ewt_propbank" if stand_in else folder)
    rows = [
        (f"{split}-{number}", split, " ".join(parse.words), json.dumps(parse))
        for split, parses in splits.items()
        for number, parse in enumerate(parses, 1)
    ]
    stage.write(
        "data/treebank/sentences.parquet",
        pd.DataFrame(rows, columns=["id", "split", "text", "parse"]).assign(stand_in=stand_in),
        gates.covers("split", SPLITS, "the treebank has a train, a dev and a test file"),
        gates.unique("id"),
        gates.filled("text"),
    )
