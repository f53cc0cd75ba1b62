from dataclasses import asdict, fields

import pandas as pd

from claimline.corpora.paraphrases import Pair, read_paraphrases
from claimline.tasks.support import gates
from claimline.tasks.support.stage import Stage
from claimline.text.identity import claim_key


def run(stage: Stage) -> None:
    pairs, dropped = read_paraphrases(stage.source("paraphrases"))
    table = pd.DataFrame(map(asdict, pairs), columns=[field.name for field in fields(Pair)])
    stage.write(
        "data/paraphrases/pairs.parquet",
        table,
        gates.covers("split", ["train", "validation"], "there are enough pairs to train and to validate on"),
        gates.unique("id"),
        gates.filled("original"),
        gates.filled("paraphrase"),
    )
    places = table.melt("split", ["original", "paraphrase"]).assign(sentence=lambda rows: rows["value"].map(claim_key))
    stage.gate("the sentences of each split", places.drop_duplicates(["sentence", "split"]), gates.unique("sentence"))
    stage.write_dropped("data/paraphrases", dropped)
